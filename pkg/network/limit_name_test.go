package network

import (
	"math"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

func TestANetworkWithAFuncHasNoName(t *testing.T) {
	net := Finite{Width: 4, Layers: layer.Stack{layer.Dense{}, layer.Func("sin", math.Sin, math.Cos)}}
	for _, k := range []kernel.Kernel{net, &net, kernel.Local{Filter: 2, Constituent: net}} {
		if name, err := kernel.Name(k); err == nil || !strings.Contains(err.Error(), "layer.Func") {
			t.Errorf("%T has the name %q, with the error %v", k, name, err)
		}
	}
}
