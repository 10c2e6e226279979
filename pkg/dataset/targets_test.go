package dataset

import (
	"encoding/binary"
	"path/filepath"
	"strings"
	"testing"
)

func TestTargetsAsPandasAndRSaveThem(t *testing.T) {
	x := tempFile(t, "x.csv", strings.Repeat("0.5\n", 6))
	for name, c := range map[string]struct{ text, want string }{
		"a series":             {",0\n0,1\n1,0\n2,1\n3,0\n4,2\n5,2\n", "1 0 1 0 2 2"},
		"shuffled":             {",0\n7,1\n1,0\n9,1\n3,0\n0,2\n5,2\n", "1 0 1 0 2 2"},
		"no index":             {"0\n1\n0\n1\n0\n2\n2\n", "1 0 1 0 2 2"},
		"no header":            {"0,1\n1,0\n2,1\n3,0\n4,2\n5,2\n", "1 0 1 0 2 2"},
		"neither":              {"0\n0\n1\n0\n2\n2\n", "0 0 1 0 2 2"},
		"a column of an array": {",64\n0,1\n1,0\n2,1\n3,0\n4,2\n5,2\n", "1 0 1 0 2 2"},
		"words":                {",0\n0,a\n1,b\n2,a\n3,b\n4,c\n5,c\n", "a b a b c c"},
		"named words":          {",kind\n0,a\n1,b\n2,a\n3,b\n4,c\n5,c\n", "a b a b c c"},
		"words, no index":      {"0\na\nb\na\nb\nc\nc\n", "a b a b c c"},
		"identifiers":          {"id,kind\n9,a\n1,b\n2,a\n3,b\n4,c\n5,c\n", "a b a b c c"},
		"write.table":          {"x\n1 1\n2 0\n3 1\n4 0\n5 2\n6 2\n", "1 0 1 0 2 2"},
	} {
		t.Run(name, func(t *testing.T) {
			wantLabels(t, mustRead(t, x, Options{Classify: true, TargetFile: tempFile(t, "y.csv", c.text)}), c.want)
		})
	}
	x = tempFile(t, "x.csv", "0.5\n1.5\n")
	wantMatrix(t, mustRead(t, x, Options{TargetFile: tempFile(t, "y.csv", "0,1\n2.5,3\n4,5\n")}).Y, 2, 2.5, 3, 4, 5)
	wantRefusal(t, x, Options{Classify: true, TargetFile: tempFile(t, "y.csv", "a\nb\na\n")}, "3 rows of targets for 2")

	x = tempFile(t, "x.csv", "a;b\n0,5;1\n1,5;2\n")
	commas := tempFile(t, "y.csv", "y\n1,5\n2,25\n")
	wantRefusal(t, x, Options{TargetFile: commas}, "(see Options.Decimal)")
	wantMatrix(t, mustRead(t, x, Options{TargetFile: commas, Decimal: ','}).Y, 1, 1.5, 2.25)
	wantNote(t, mustRead(t, x, Options{TargetFile: tempFile(t, "y.csv", "1,5\n2,25\n")}), `read "1,5" as two columns`)
}

func TestTestTargetsAreMatchedByName(t *testing.T) {
	x := tempFile(t, "x.csv", "0.5\n")
	train := mustRead(t, x, Options{TargetFile: tempFile(t, "y.csv", "u,v\n1.5,2\n")})
	for _, text := range []string{"v,u\n4,3.5\n", "n,U,V\n7,3.5,4\n", "a,b\n3.5,4\n", "3.5,4\n"} {
		wantMatrix(t, mustRead(t, x, Options{Like: train, TargetFile: tempFile(t, "y.csv", text)}).Y, 2, 3.5, 4)
	}
	wantRefusal(t, x, Options{Like: train, TargetFile: tempFile(t, "y.csv", "v,w\n4,3.5\n")}, `has the column "u"`)
}

func TestQMNISTLabels(t *testing.T) {
	const images, labels = "qmnist-train-images-idx3-ubyte.gz", "qmnist-train-labels-idx2-int.gz"
	data := []byte("\x00\x00\x0c\x02")
	for _, v := range []uint32{2, 8, 7, 4, 2578, 69, 37, 279260, 0, 0, 3, 4, 2359, 55, 32, 253328, 0, 0} {
		data = binary.BigEndian.AppendUint32(data, v)
	}
	dir := idxFolder(t, images, idxImages, labels, string(data))
	for name, o := range map[string]Options{"": {}, images: {TargetFile: filepath.Join(dir, labels)}, labels: {Classify: true}} {
		s := mustRead(t, filepath.Join(dir, name), o)
		wantLabels(t, s, "7 3")
		wantMatrix(t, s.Y, 1, 7, 3)
	}
}
