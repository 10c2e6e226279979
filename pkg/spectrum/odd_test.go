package spectrum

import (
	"math"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// An odd activation without a bias gives a kernel that is odd in the dot products, so every even
// total degree has the eigenvalue 0. That must not be taken for a failure to integrate.
func TestOddKernelsHaveKnownZeros(t *testing.T) {
	for _, spec := range []string{"gpk[conv(2,pad=circular) erf gap dense]", "ntk[conv(3,pad=circular) sin flatten dense]", "gpk[conv(6,pad=circular) erf flatten dense]"} {
		k, err := kernel.Parse(spec, kernel.Shape{})
		if err != nil {
			t.Fatal(err)
		}
		found, err := Multisphere(t.Context(), k, 3, 8, [][]int{{1}, {0}, {2}, {1, 1}})
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range found[1:] {
			if !(math.Abs(e.Value) <= e.Error && e.Error < found[0].Value/20) {
				t.Errorf("%s: %v, beside %v at degree 1", spec, e, found[0])
			}
		}
	}
}
