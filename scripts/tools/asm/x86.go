package main

import (
	"fmt"
	"slices"
	"strings"
)

// x86 prints AVX2 with FMA, or AVX-512 F and DQ, by the letter of its registers.
type x86 struct{ letter string }

// x86Words are the registers for words. R15 points to the locals.
var x86Words = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14")

var x86Names = map[operation]string{
	plus: "VADDPD", minus: "VSUBPD", times: "VMULPD", over: "VDIVPD", root: "VSQRTPD",
	least: "VMINPD", greatest: "VMAXPD", and: "VANDPD", andNot: "VANDNPD", xor: "VXORPD",
	multiplyWords: "IMULQ", jumpIfBelow: "JLT", jumpUnlessBelow: "JGE",
}

func (x86) keepsFactors() bool { return false }

func (x86) fold(in *instruction) int {
	s := in.sources
	if slices.Contains([]operation{plus, times, timesPlus, and, xor}, in.op) && s[0].memory != nil {
		s[0], s[1] = s[1], s[0]
	}
	switch {
	case in.op == timesPlus && s[1].memory != nil:
		return 1
	case in.op >= plus && in.op < toExponent, in.op == jumpIfBelow, in.op == jumpUnlessBelow:
		return len(s) - 1
	}
	return -1
}

// enter aligns the locals, so that no vector lies in two cache lines.
func (x86) enter(bytes int) (int, []string) {
	if bytes == 0 {
		return 0, nil
	}
	return bytes + 64, []string{"LEAQ 63(SP), R15", "ANDQ $-64, R15"}
}

func (x x86) operand(v *value) string {
	switch a := v.memory; {
	case a == nil && v.kind == wordKind:
		return x86Words[v.register]
	case a == nil:
		return fmt.Sprint(x.letter, v.register)
	case a.area == arguments:
		return fmt.Sprintf("%s+%d(FP)", a.symbol, a.offset)
	case a.area == locals:
		return fmt.Sprintf("%d(R15)", a.offset)
	case a.area == constants:
		return fmt.Sprintf("constants<>+%d(SB)", a.offset)
	case a.index == nil:
		return fmt.Sprintf("%d(%s)", a.offset, x.operand(a.base))
	default:
		return fmt.Sprintf("%d(%s)(%s*1)", a.offset, x.operand(a.base), x.operand(a.index))
	}
}

// line prints an instruction. AVX-512 reads a constant as one value, and broadcasts it.
func (x x86) line(name string, operands ...any) []string {
	texts := make([]string, len(operands))
	for i, o := range operands {
		v, isValue := o.(*value)
		if !isValue {
			texts[i] = fmt.Sprint(o)
			continue
		}
		if texts[i] = x.operand(v); x.letter == "Z" && v.memory != nil && v.memory.area == constants {
			name = strings.Replace(name+".BCST", "VMOVUPD.BCST", "VBROADCASTSD", 1)
		}
	}
	return []string{name + " " + strings.Join(texts, ", ")}
}

func (x x86) print(in instruction) []string {
	s, dst, immediate := in.sources, in.dst, fmt.Sprint("$", in.number)
	shares := func(v *value) bool { return v.memory == nil && v.register == dst.register }
	switch in.op {
	case move:
		return x.line([2]string{"MOVQ", "VMOVUPD"}[dst.kind], s[0], dst)
	case broadcast:
		return x.line("VBROADCASTSD", s[0], dst)
	case root:
		return x.line("VSQRTPD", s[0], dst)
	case toExponent:
		return x.line("VPSLLQ", "$52", s[0], dst)
	case below:
		const lessAndQuiet = "$0x11"
		if x.letter == "Z" {
			return append(x.line("VCMPPD", lessAndQuiet, s[1], s[0], "K1"), x.line("VPMOVM2Q", "K1", dst)...)
		}
		return x.line("VCMPPD", lessAndQuiet, s[1], s[0], dst)
	case timesPlus:
		return x.multiplyAdd(s[0], s[1], s[2], dst, shares)
	case setWord:
		return x.line("MOVQ", immediate, dst)
	case addWords, multiplyWords:
		switch name := x86Names[in.op]; {
		case len(s) == 1 && in.op == multiplyWords:
			return x.line("IMUL3Q", immediate, s[0], dst)
		case len(s) == 1:
			return x.line("LEAQ", &value{memory: &address{base: s[0], offset: in.number}}, dst)
		case in.op == addWords:
			return x.line("LEAQ", &value{memory: &address{base: s[0], index: s[1]}}, dst)
		case shares(s[0]):
			return x.line(name, s[1], dst)
		case shares(s[1]):
			return x.line(name, s[0], dst)
		default:
			return append(x.line("MOVQ", s[0], dst), x.line(name, s[1], dst)...)
		}
	case jumpIfBelow, jumpUnlessBelow:
		return append(x.line("CMPQ", s[0], immediate), x.line(x86Names[in.op], fmt.Sprint("l", in.label))...)
	case label:
		return []string{fmt.Sprintf("l%d:", in.label)}
	case leave:
		return []string{"VZEROUPPER", "RET"}
	default:
		return x.line(x86Names[in.op], s[1], s[0], dst)
	}
}

// multiplyAdd sets dst to a·b + c. The instruction overwrites one of its operands, and b or c may be in memory.
func (x x86) multiplyAdd(a, b, c, dst *value, shares func(*value) bool) []string {
	if shares(b) {
		a, b = b, a
	}
	switch {
	case shares(c):
		return x.line("VFMADD231PD", b, a, dst)
	case shares(a) && b.memory != nil:
		return x.line("VFMADD132PD", b, c, dst)
	case shares(a):
		return x.line("VFMADD213PD", c, b, dst)
	}
	return append(x.line("VMOVUPD", c, dst), x.line("VFMADD231PD", b, a, dst)...)
}
