package dataset

import (
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/npy"
)

// checkSet requires what every reader promises of a set.
func checkSet(t *testing.T, s *Set, o Options, err error) {
	if err != nil {
		_ = readError("file", err).Error()
		return
	}
	if s.check(o) != nil {
		return
	}
	for _, m := range []*mat.Dense{s.X, s.Y} {
		if m != nil && (m.RawMatrix().Rows != s.Len() || slices.ContainsFunc(m.RawMatrix().Data, func(v float64) bool { return v-v != 0 })) {
			t.Fatalf("got %v for %d examples", m, s.Len())
		}
	}
	if s.Labels != nil && (len(s.Labels) != s.Len() || slices.Contains(s.Labels, "")) {
		t.Fatalf("got the labels %q for %d examples", s.Labels, s.Len())
	}
}

func fuzzOptions(bits byte) Options {
	o := Options{Classify: bits&1 != 0, Unlabelled: bits&2 != 0, Header: Header(bits >> 2 & 3 % 3), Skip: int(bits >> 4 & 1)}
	if bits&32 != 0 {
		o.Target = []string{"1"}
	}
	if bits&128 != 0 {
		o.Target = append(o.Target, "-2", "-1")
	}
	if bits&64 != 0 {
		o.Like = &Set{X: mat.NewDense(1, 2, nil), Inputs: []string{"width", "mass"}, Targets: []string{"kind"}}
	}
	return o
}

func FuzzTable(f *testing.F) {
	for _, bits := range []byte{0, 1, 2, 33, 65, 129, 193} {
		f.Add([]byte("width,mass,kind\n0.5,1250.25,cat\n-1.75,2,café\n"), bits)
		f.Add([]byte(",0,1\n0,1.5,2\n1,3,4\n"), bits)
		f.Add([]byte(",X,Unnamed: 0,id,a,b\n1,1,0,1,0,1\n2,2,1,2,1,0\n"), bits)
	}
	f.Fuzz(func(t *testing.T, data []byte, bits byte) {
		o := fuzzOptions(bits)
		s, err := readTable(data, o)
		checkSet(t, s, o, err)
	})
}

func FuzzNumPy(f *testing.F) {
	for _, name := range []string{"version1.npy", "version3.npy", "split.npz", "unnamed.npz"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, byte(1))
	}
	f.Add([]byte("\x93NUMPY\x01\x00\x3d\x00{'descr': '>f2', 'fortran_order': False, 'shape': (2, 1, 2)}\n12345678"), byte(2))
	f.Fuzz(func(t *testing.T, data []byte, bits byte) {
		o := fuzzOptions(bits)
		if a, err := npy.Parse(data); err == nil {
			s, err := readArrays(a, nil, o)
			checkSet(t, s, o, err)
		}
		s, err := readNPZ(data, "", o)
		checkSet(t, s, o, err)
	})
}

func FuzzCIFAR(f *testing.F) {
	f.Add(records(1), 0, 0)
	f.Add([]byte(archive(batches[:1])), 0, 1)
	f.Fuzz(func(t *testing.T, data []byte, offset, rows int) {
		o := Options{Offset: offset, Rows: rows}
		if o.check() != nil {
			return
		}
		s, err := readCIFAR([]batch{{"a.bin", data}}, o)
		checkSet(t, s, o, err)
		s, err = readCIFARArchive(data, o)
		checkSet(t, s, o, err)
	})
}
