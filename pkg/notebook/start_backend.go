package notebook

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/backend"
)

// errSearch tells why a cell found no library for its linear algebra.
var errSearch error

// The scripts name a library in the environment, and a Jupyter started in any
// other way does not. Each cell is a new process, so each must look for itself.
func init() {
	if os.Getenv(protocol.GONB_TMP_DIR_ENV) != "" && os.Getenv(linalg.Variable) == "" {
		errSearch = searchBackend(toolsFolder())
	}
}

// searchBackend prefers the OpenBLAS that the scripts install under tools.
func searchBackend(tools string) error {
	if filepath.IsAbs(tools) {
		for _, name := range []string{"libopenblas.so.0", "libopenblas.0.dylib"} {
			if backend.Use(filepath.Join(tools, "openblas", "lib", name)) == nil {
				return nil
			}
		}
	}
	return backend.Search()
}

// toolsFolder returns where the scripts of this checkout keep their tools.
func toolsFolder() string {
	if tools := os.Getenv("CONVSPECTRA_TOOLS"); tools != "" {
		return tools
	}
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "..", "..", ".tools")
}
