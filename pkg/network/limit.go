package network

import "github.com/convspectra/convspectra/pkg/kernel"

// Limit returns the kernel that the network's tends to as it widens.
func (n Finite) Limit() kernel.Network { return n.limit() }
