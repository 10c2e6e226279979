package ipynb

import (
	"os"
	"path/filepath"
	"testing"
)

// Python's nbformat wrote the file, with every type of cell and of output.
func TestWritesWhatJupyterWrites(t *testing.T) {
	const file = "testdata/jupyter.json"
	n, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	if code := n.Code(); len(code) != 1 || code[0].Outputs[1].Content("text/html") != "<b>\nλ</b>" {
		t.Errorf("the code cells are %+v", code)
	}
	path := filepath.Join(t.TempDir(), "new", "n.ipynb")
	if err := n.Write(path); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile(file); string(got) != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestReadRefuses(t *testing.T) {
	for _, content := range []string{
		``, `[]`, `{}`, `{"nbformat":3}`, `{"nbformat":4,"cells":[null]}`,
		`{"nbformat":4,"cells":[{"source":1}]}`, `{"nbformat":4,"cells":[{"outputs":[null]}]}`,
	} {
		path := filepath.Join(t.TempDir(), "n.ipynb")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil {
			t.Errorf("%s was read", content)
		}
	}
}
