package notebook

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/backend"
)

const seedVariable = "CONVSPECTRA_SEED"

// Start begins a notebook. It forgets the checks of any earlier run in this
// kernel, and shows the seed, the vector path and the linear-algebra back end.
//
// In a notebook, importing this package opens OpenBLAS if CONVSPECTRA_BLAS is not
// set: the one that the scripts installed, or else what [backend.Search] finds.
func Start() {
	current.mu.Lock()
	err := current.ledger.reset()
	current.mu.Unlock()
	MustOK(err)

	setting := fmt.Sprintf("Seed: %d. Vector path: %s. Linear algebra: %s.", Seed(), vector.Name(), backend.Name())
	setting += backendAdvice(cmp.Or(backend.Err(), errSearch))
	current.show(display{text: setting, record: &record{Setting: setting}})
}

// backendAdvice explains the error that left a notebook on gonum, if there is one.
func backendAdvice(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, backend.ErrNoRoom):
		return fmt.Sprintf(" (%v.)", backend.ErrNoRoom)
	case errors.Is(err, backend.ErrNotFound):
		return " OpenBLAS is several times faster: install it with your package manager or conda, or name its file in CONVSPECTRA_BLAS before you start Jupyter."
	}
	return fmt.Sprintf(" The library that was asked for is not in use: %v.", err)
}

// Seed returns the seed of all the notebooks' randomness: the environment
// variable CONVSPECTRA_SEED, or 1 if that is empty.
func Seed() uint64 {
	text := os.Getenv(seedVariable)
	if text == "" {
		return 1
	}
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		current.fatalf("error: %s is %q; want a whole number, 0 or more", seedVariable, text)
	}
	return seed
}

// Rand returns the start of the given random stream. It depends on [Seed] and
// the stream's number alone, so two cells that ask for the same stream draw
// the same numbers, and different streams are independent. The result is also
// a [rand.Source]. It is not safe for concurrent use.
func Rand(stream int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], Seed())
	binary.LittleEndian.PutUint64(key[8:], uint64(stream))
	return rand.New(rand.NewChaCha8(key))
}
