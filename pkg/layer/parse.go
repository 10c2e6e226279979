package layer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Parse returns the valid stack that a spec describes. The whole may stand in brackets.
// An error gives the position of the mistake, in characters from 1, and the valid choices.
func Parse(spec string) (Stack, error) {
	p := &parser{text: spec}
	p.next()
	var s Stack
	if p.token == "[" {
		s = p.bracketed(0)
	} else {
		s = p.stack(0)
	}
	if p.token != "" {
		p.failf(p.at, "%s is not expected here", p.found())
	}
	if p.err != nil {
		return nil, p.err
	}
	return s, nil
}

// A form is the syntax of a layer that holds no other layers.
type form struct {
	name string
	keys []string // in the order of their positions
	make func(a *arguments) Layer
}

func plain(l Layer) form { return form{l.String(), nil, func(*arguments) Layer { return l }} }

var convKeys = []string{"q", "stride", "pad", "w", "b"}

var forms = []form{
	{"dense", []string{"w", "b"}, func(a *arguments) Layer { return Dense{a.weight(), a.number("b")} }},
	{"conv", convKeys, func(a *arguments) Layer { return a.conv() }},
	{"local", convKeys, func(a *arguments) Layer { return Local(a.conv()) }},
	{"pool", convKeys[:3], func(a *arguments) Layer { return Pool{a.need("q", "2").whole("q"), a.whole("stride"), a.pad()} }},
	plain(ReLU{}),
	{"leaky", []string{"a"}, func(a *arguments) Layer { return Leaky{a.need("a", "0.2").number("a")} }},
	plain(Abs{}), plain(Erf{}), plain(GELU{}), plain(Sin{}), plain(Tanh{}), plain(Sigmoid{}), plain(Softplus{}), plain(SiLU{}),
	plain(Norm{}), plain(Flatten{}), plain(GAP{}), plain(Pixel{}),
}

// A parser holds one token. After its first error it sees only the end of the text.
type parser struct {
	text    string
	token   string // empty at the end
	at, end int    // the token's bytes
	layers  int
	err     error
}

// tokenPattern matches a word or a number, or else one mark.
var tokenPattern = regexp.MustCompile(`[^\s\pZ\[\]()|,=*]+|[^\s\pZ]`)

// next moves on, and returns the token that it leaves.
func (p *parser) next() string {
	left, found := p.token, tokenPattern.FindStringIndex(p.text[p.end:])
	if found == nil || p.err != nil {
		p.token, p.at = "", len(p.text)
		return left
	}
	p.at, p.end = p.end+found[0], p.end+found[1]
	p.token = p.text[p.at:p.end]
	return left
}

func (p *parser) failf(at int, format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf("at character %d: %s", utf8.RuneCountInString(p.text[:at])+1, fmt.Sprintf(format, args...)))
	p.token = ""
}

func (p *parser) found() string {
	if p.token == "" {
		return "the end"
	}
	return fmt.Sprintf("%.40q", p.token)
}

func (p *parser) accept(token string) bool { return p.token == token && p.next() != "" }

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.failf(p.at, "expected %s, and found %s", token, p.found())
	}
}

func (p *parser) bracketed(depth int) Stack {
	p.expect("[")
	defer p.expect("]")
	return p.stack(depth)
}

func (p *parser) stack(depth int) (s Stack) {
	if depth > maxNesting {
		p.failf(p.at, "%v", errTooDeep)
	}
	for total := 0; p.token != "" && p.token != "]" && p.token != "|"; {
		if p.layers++; p.layers > 2*maxLayers {
			p.failf(p.at, "%v", errTooLong)
		}
		at := p.at
		l := p.layer(depth)
		n, err := Stack{l}.count(0)
		if total += n; err != nil || total > maxLayers {
			p.failf(at, "%v", cmp.Or(err, errTooLong))
		}
		s = append(s, l)
	}
	return s
}

func (p *parser) layer(depth int) Layer {
	at, found := p.at, p.found()
	name := p.next()
	switch {
	case p.accept("*"):
		n, err := strconv.Atoi(name)
		if err != nil || n < 1 {
			p.failf(at, "the count of a repeat is %s, and must be from 1 to %d", found, maxLayers)
		}
		return Repeat{n, p.bracketed(depth + 1)}
	case name == "res":
		return Res(p.bracketed(depth + 1))
	case name == "sum":
		p.expect("[")
		defer p.expect("]")
		branches := Sum{p.stack(depth + 1)}
		for p.accept("|") {
			if branches = append(branches, p.stack(depth+1)); len(branches) > maxLayers {
				p.failf(at, "%v", errTooWide)
			}
		}
		return branches
	case name == ",":
		p.failf(at, "put spaces between layers, and no commas")
	}
	var names []string
	for _, f := range forms {
		if names = append(names, f.name); f.name == name {
			return f.make(p.arguments(f, at))
		}
	}
	p.failf(at, "unknown layer %s; the layers are %s, res[A], sum[A | B] and N*[A]", found, strings.Join(names, ", "))
	return nil
}

// arguments are those of one layer, by key.
type arguments struct {
	*parser
	name   string
	start  int
	values map[string]string
	places map[string]int
}

func (p *parser) arguments(f form, start int) *arguments {
	a := &arguments{p, f.name, start, map[string]string{}, map[string]int{}}
	if !p.accept("(") || p.accept(")") {
		return a
	}
	choices := fmt.Sprintf("%s takes %s", f.name, cmp.Or(strings.Join(f.keys, ", "), "no arguments"))
	for position, byName := 0, false; ; position++ {
		at, key := p.at, ""
		place, value := at, p.next()
		switch {
		case p.accept("="):
			key, place, byName = value, p.at, true
			if value = p.next(); !slices.Contains(f.keys, key) {
				p.failf(at, "unknown argument %.40q; %s", key, choices)
			}
		case byName:
			p.failf(at, "write key=value after an argument that has its name; %s", choices)
		case position >= len(f.keys):
			p.failf(at, "too many arguments; %s", choices)
		default:
			key = f.keys[position]
		}
		if _, twice := a.values[key]; twice {
			p.failf(at, "%s is given twice", key)
		}
		if a.values[key], a.places[key] = value, place; !p.accept(",") {
			break
		}
	}
	if !p.accept(")") {
		// Building the layer first reports any bad value, which comes earlier in the spec.
		f.make(a)
		p.failf(p.at, "expected a comma or ), and found %s", p.found())
	}
	return a
}

func (a *arguments) conv() Conv {
	return Conv{a.need("q", "3").whole("q"), a.whole("stride"), a.pad(), a.weight(), a.number("b")}
}

func (a *arguments) need(key, example string) *arguments {
	if _, ok := a.values[key]; !ok {
		a.failf(a.start, "%s needs %s, as in %[1]s(%[3]s)", a.name, key, example)
	}
	return a
}

// must reports an error if the argument is given and is not valid. The text be says what it must be.
func (a *arguments) must(key string, valid bool, be string) {
	if text, given := a.values[key]; given && !valid {
		a.failf(a.places[key], "%s of %s is %.40q, and must be %s", key, a.name, text, be)
	}
}

func (a *arguments) whole(key string) int {
	n, err := strconv.Atoi(a.values[key])
	a.must(key, err == nil && n > 0, "a positive whole number")
	return n
}

func (a *arguments) number(key string) float64 {
	v, err := strconv.ParseFloat(a.values[key], 64)
	a.must(key, err == nil, "a number")
	return v
}

func (a *arguments) weight() float64 {
	w := a.number("w")
	a.must("w", w > 0, "positive")
	return w
}

func (a *arguments) pad() Padding {
	pad := Padding(slices.Index(paddings, a.values["pad"]))
	a.must("pad", pad > 0, "zero, circular or none")
	return pad
}
