package main

import (
	"encoding/binary"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func TestEncodedWordsDisassembleToTheirComments(t *testing.T) {
	text, err := os.ReadFile("../../../internal/vector/neon_arm64.s")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, line := range regexp.MustCompile(`WORD \$(\w+)(?: // )?(.*)`).FindAllStringSubmatch(string(text), -1) {
		word, err := strconv.ParseUint(line[1], 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(word)))
		if got := arm64asm.GNUSyntax(decoded); err != nil || got != line[2] {
			t.Fatalf("%s is %q (%v), and was meant to be %q", line[1], got, err, line[2])
		}
		seen[strings.Fields(line[2])[0]] = true
	}
	for _, e := range encodings {
		if !seen[e.name] {
			t.Errorf("no routine has %s", e.name)
		}
	}
}
