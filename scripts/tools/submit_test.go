package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sbatch is a stand-in that records its options, and chooses cluster b if given a choice.
const sbatch = `#!/usr/bin/env bash
all="$*"
echo "${all%% ../slurm/job.sbatch*}" >>"$0.log"
if [[ $all == *a,b* ]]; then echo '7;b'; else echo 7; fi
`

func TestSubmit(t *testing.T) {
	for _, test := range []struct{ options, env, both, draw string }{
		{"", "", "--cpus-per-task=2 --mem=6G --parsable", ""},
		{"--mem-per-cpu=3G", "", "--cpus-per-task=2 --parsable --mem-per-cpu=3G", ""},
		{"--mem-per-gpu 3G --cpus-per-gpu=4", "", "--parsable --mem-per-gpu 3G --cpus-per-gpu=4", ""},
		{"--mem 1G", "", "--cpus-per-task=2 --parsable --mem 1G", ""},
		{"--mem-bind=local", "", "--cpus-per-task=2 --mem=6G --parsable --mem-bind=local", ""},
		{"", "SBATCH_MEM_PER_CPU=1G", "--cpus-per-task=2 --parsable", ""},
		{"-M a,b", "", "--cpus-per-task=2 --mem=6G --parsable -M a,b", " --clusters=b"},
	} {
		bin := t.TempDir()
		if err := os.WriteFile(filepath.Join(bin, "sbatch"), []byte(sbatch), 0o700); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "../slurm/submit", strings.Fields("3 store "+test.options+" -- true")...)
		cmd.Env = append(strings.Fields(test.env), "PATH="+bin+":"+os.Getenv("PATH"))
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v: %s", test.options, err, output)
		}
		want := "--job-name=convspectra " + test.both + " --array=0-2\n" +
			"--job-name=convspectra-draw " + test.both + test.draw + " --dependency=afterok:7 --kill-on-invalid-dep=yes\n"
		if got, err := os.ReadFile(filepath.Join(bin, "sbatch.log")); string(got) != want {
			t.Errorf("%q %s: got %v\n%swant\n%s", test.options, test.env, err, got, want)
		}
	}
}
