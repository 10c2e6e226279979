package tools

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var goBlock = regexp.MustCompile("(?ms)^```go\n(.*?)^```")

// given declares what the manual's fragments of Go may use without declaring it.
const given = `
var (
	ctx   = context.Background()
	shape = kernel.Shape{Width: 4, Channels: 1}
	x     = mat.NewDense(3, 4, []float64{1, 0, 2, 1, 0, 1, 1, 2, 2, 1, 0, 0})
	y     = []float64{1, -1, 0.5}
	test  = mat.NewDense(1, 4, []float64{1, 1, 0, 2})
	err   error
)
`

// A block of Go that is a whole program runs as it stands. The other blocks
// of a page run one after another in one function, and may meet no error.
func TestTheManualsGoExamples(t *testing.T) {
	ran := 0
	for _, page := range manualPages(t) {
		var programs, fragments []string
		for _, match := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			if strings.HasPrefix(match[1], "package main\n") {
				programs = append(programs, match[1])
			} else {
				fragments = append(fragments, match[1])
			}
		}
		if fragments != nil {
			programs = append(programs, programOf(t, page, fragments))
		}
		for _, program := range programs {
			ran++
			file := filepath.Join(t.TempDir(), "main.go")
			if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), "go", "run", file)
			cmd.Dir, cmd.Env = root, append(os.Environ(), "GOWORK=off")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s\n%s", page, err, output, program)
			}
		}
	}
	if ran == 0 {
		t.Error("no example was found")
	}
}

// programOf wraps fragments in a program. Each statement is followed by a use of the
// variables that it declares, and by a check of err. Each fragment opens a scope.
func programOf(t *testing.T, page string, fragments []string) string {
	t.Helper()
	var body strings.Builder
	for _, fragment := range fragments {
		source, files := "func() {\n"+fragment+"}", token.NewFileSet()
		function, err := parser.ParseExprFrom(files, "", source, 0)
		if err != nil {
			t.Fatalf("%s: %v in\n%s", page, err, fragment)
		}
		body.WriteString("{\n")
		for _, statement := range function.(*ast.FuncLit).Body.List {
			fmt.Fprintln(&body, source[files.Position(statement.Pos()).Offset:files.Position(statement.End()).Offset])
			if assignment, ok := statement.(*ast.AssignStmt); ok {
				for _, left := range assignment.Lhs {
					if name, ok := left.(*ast.Ident); ok && name.Name != "_" {
						fmt.Fprintln(&body, "_ =", name)
					}
				}
			}
			body.WriteString("if err != nil { panic(err) }\n")
		}
	}
	code := given + "func main() {\n" + body.String() + strings.Repeat("}", len(fragments)+1)
	return "package main\n" + importsOf(code) + code
}

// importsOf imports the library's packages, and a few others, if code names something in them.
func importsOf(code string) string {
	packages := []string{"context", "fmt", "log", "math", "os", "gonum.org/v1/gonum/floats", "gonum.org/v1/gonum/mat"}
	folders, _ := filepath.Glob(root + "/pkg/*")
	for _, folder := range folders {
		packages = append(packages, "github.com/convspectra/convspectra/pkg/"+filepath.Base(folder))
	}
	var imports strings.Builder
	for _, p := range packages {
		if regexp.MustCompile(`\b` + path.Base(p) + `\.[A-Z]`).MatchString(code) {
			fmt.Fprintf(&imports, "import %q\n", p)
		}
	}
	return imports.String()
}
