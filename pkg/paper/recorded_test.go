package paper

import (
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/figures.md from notebooks/results")

func loadRecorded(t *testing.T, name string) *Figure {
	t.Helper()
	f, err := Load("../../notebooks/results/fig-" + name + ".csv")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestRecordedPrecision(t *testing.T) {
	for _, name := range []string{"1", "S1", "S2", "S3", "S4"} {
		f := loadRecorded(t, name)
		for _, s := range f.Series() {
			if worst := worstError(s.Curve); f.Scale != Full || !(worst <= 0.005) {
				t.Errorf("Fig. %s, %s: scale %v, relative standard error %g", name, s.Label, f.Scale, worst)
			}
		}
	}
}

// The manual's tables stand between <!-- table NAME --> and <!-- end -->.
func TestManualTables(t *testing.T) {
	const path = "../../docs/figures.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	have, tables := strings.ReplaceAll(string(data), "\r\n", "\n"), 0
	block := regexp.MustCompile(`(?s)<!-- table (\S+) -->.*?<!-- end -->`)
	want := block.ReplaceAllStringFunc(have, func(old string) string {
		tables++
		name := block.FindStringSubmatch(old)[1]
		table := exponentTable(t, loadRecorded(t, name))
		if name == "S6" {
			table += "\n" + differenceTable(t)
		}
		return "<!-- table " + name + " -->\n" + table + "<!-- end -->"
	})
	switch {
	case tables != 7:
		t.Errorf("%s has %d tables, want one for each of the 7 figures", path, tables)
	case *update:
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	case have != want:
		t.Errorf("%s is out of date: run go test ./pkg/paper -run TestManualTables -update", path)
	}
}

func differenceTable(t *testing.T) string {
	t.Helper()
	all, err := LoadDifferences("../../notebooks/results/fig-S6-differences.csv")
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	b.WriteString("| Panel | Difference in β | P | Value | 95% interval |\n|---|---|---|---|---|\n")
	for _, d := range all {
		fmt.Fprintf(&b, "| %s | %s minus %s | %d to %d | %.4f | %.4f to %.4f |\n", d.Panel, d.Series, d.Minus, d.From, d.To, d.Value, d.Low, d.High)
	}
	return b.String()
}

func exponentTable(t *testing.T, f *Figure) string {
	t.Helper()
	var b strings.Builder
	b.WriteString("| Panel | Series | Predicted β | Fitted β | Last two octaves | Largest standard error |\n|---|---|---|---|---|---|\n")
	for _, p := range f.Panels {
		for _, s := range p.Series {
			late, err := s.Curve.Fit(s.Curve.Sizes[len(s.Curve.Sizes)-3], 0)
			if err != nil {
				t.Fatal(err)
			}
			predicted, fitted, noise := "", fmt.Sprintf("%.3f", s.Fit.Exponent), ""
			if beta := s.Predicted; !math.IsNaN(beta) {
				if predicted = fraction(beta); strings.Contains(predicted, "/") {
					predicted += fmt.Sprintf(" = %.3f", beta)
				}
			}
			if s.Curve.StdErr != nil {
				fitted += fmt.Sprintf(" ± %.3f", math.Ceil(1000*s.Fit.StdErr)/1000)
				noise = fmt.Sprintf("%.2f%%", 100*worstError(s.Curve))
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %.3f | %s |\n", p.Letter, s.Label, predicted, fitted, late.Exponent, noise)
		}
	}
	return b.String()
}
