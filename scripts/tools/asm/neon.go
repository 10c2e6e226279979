package main

import (
	"fmt"
	"strings"
)

// neon prints arm64. Go's assembler lacks most of NEON's arithmetic, so that is written as
// encoded words, each with its meaning in GNU syntax.
type neon struct{}

// armWords are the registers for words. R16 holds an address or a factor for one instruction,
// and R17 points to the constants.
var armWords = strings.Fields("R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R19 R20 R21 R22 R23 R24 R25")

// An encoding is an instruction on whole vectors, with 0 for its registers.
type encoding struct {
	name, arrangement string
	bits              uint32
}

var encodings = map[operation]encoding{
	move:       {"mov", "16b", 0x4ea01c00},
	plus:       {"fadd", "2d", 0x4e60d400},
	minus:      {"fsub", "2d", 0x4ee0d400},
	times:      {"fmul", "2d", 0x6e60dc00},
	over:       {"fdiv", "2d", 0x6e60fc00},
	timesPlus:  {"fmla", "2d", 0x4e60cc00},
	root:       {"fsqrt", "2d", 0x6ee1f800},
	least:      {"fmin", "2d", 0x4ee0f400},
	greatest:   {"fmax", "2d", 0x4e60f400},
	below:      {"fcmgt", "2d", 0x6ee0e400},
	and:        {"and", "16b", 0x4e201c00},
	andNot:     {"bic", "16b", 0x4e601c00},
	xor:        {"eor", "16b", 0x6e201c00},
	toExponent: {"shl", "2d", 0x4f745400},
}

// encode prints an operation on the registers d, n and perhaps m.
func encode(op operation, operands ...*value) string {
	e := encodings[op]
	var names []string
	for i, v := range operands {
		e.bits |= uint32(v.register) << []int{0, 5, 16}[i]
		names = append(names, fmt.Sprintf("v%d.%s", v.register, e.arrangement))
	}
	switch op {
	case move: // the OR of a register with itself
		e.bits |= uint32(operands[1].register) << 16
	case toExponent:
		names = append(names, "#52")
	}
	return fmt.Sprintf("WORD $%#08x // %s %s", e.bits, e.name, strings.Join(names, ", "))
}

func (neon) keepsFactors() bool    { return true }
func (neon) fold(*instruction) int { return -1 }

// armLocals is where the locals start, past the link register and in line with a vector.
const armLocals = 16

func (neon) enter(bytes int) (int, []string) {
	if bytes > 0 {
		bytes = (bytes+15)/16*16 + armLocals
	}
	return bytes, []string{"MOVD $constants<>(SB), R17"}
}

// operand prints a value. An address with an index first needs a line that adds that.
func (n neon) operand(v *value) (text string, before []string) {
	switch a := v.memory; {
	case a == nil && v.kind == wordKind:
		return armWords[v.register], nil
	case a == nil:
		return fmt.Sprint("F", v.register), nil
	case a.area == arguments:
		return fmt.Sprintf("%s+%d(FP)", a.symbol, a.offset), nil
	case a.area == locals:
		return fmt.Sprintf("%d(RSP)", armLocals+a.offset), nil
	case a.area == constants:
		return fmt.Sprintf("%d(R17)", a.offset), nil
	case a.index == nil:
		return fmt.Sprintf("%d(%s)", a.offset, armWords[a.base.register]), nil
	default:
		return fmt.Sprintf("%d(R16)", a.offset), []string{fmt.Sprintf("ADD %s, %s, R16", armWords[a.index.register], armWords[a.base.register])}
	}
}

// line prints an instruction that Go's assembler knows.
func (n neon) line(name string, operands ...any) (lines []string) {
	texts := make([]string, len(operands))
	for i, o := range operands {
		if v, isValue := o.(*value); isValue {
			text, before := n.operand(v)
			o, lines = text, append(lines, before...)
		}
		texts[i] = fmt.Sprint(o)
	}
	return append(lines, name+" "+strings.Join(texts, ", "))
}

func (n neon) print(in instruction) []string {
	s, dst, immediate := in.sources, in.dst, fmt.Sprint("$", in.number)
	switch in.op {
	case move:
		if dst.kind == vectorKind && dst.memory == nil && s[0].memory == nil {
			return []string{encode(move, dst, s[0])}
		}
		return n.line([2]string{"MOVD", "FMOVQ"}[dst.kind], s[0], dst)
	case broadcast:
		place, before := n.operand(s[0])
		return append(before, "MOVD $"+place+", R16", fmt.Sprintf("VLD1R (R16), [V%d.D2]", dst.register))
	case timesPlus:
		if dst.register == s[2].register {
			return []string{encode(timesPlus, dst, s[0], s[1])}
		}
		return []string{encode(move, dst, s[2]), encode(timesPlus, dst, s[0], s[1])}
	case below, andNot:
		return []string{encode(in.op, dst, s[1], s[0])}
	case setWord:
		return n.line("MOVD", immediate, dst)
	case addWords:
		if len(s) == 1 {
			return n.line("ADD", immediate, s[0], dst)
		}
		return n.line("ADD", s[1], s[0], dst)
	case multiplyWords:
		if len(s) == 1 {
			return append(n.line("MOVD", immediate, "R16"), n.line("MUL", "R16", s[0], dst)...)
		}
		return n.line("MUL", s[1], s[0], dst)
	case jumpIfBelow:
		return append(n.line("CMP", immediate, s[0]), fmt.Sprint("BLT l", in.label))
	case jumpUnlessBelow:
		return append(n.line("CMP", immediate, s[0]), fmt.Sprint("BGE l", in.label))
	case label:
		return []string{fmt.Sprintf("l%d:", in.label)}
	case leave:
		return []string{"RET"}
	default:
		return []string{encode(in.op, append([]*value{dst}, s...)...)}
	}
}
