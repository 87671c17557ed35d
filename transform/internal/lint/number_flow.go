package lint

import (
	"slices"
	"strconv"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file follows a number that the runtime gives, and that ROCm counts otherwise, to where the difference can show.

// readings is one number on several platforms: first on CUDA, and then on each ROCm that is tried.
type readings []arithmetic

func readingsOf(numbers []int) (r readings) {
	for _, number := range numbers {
		r = append(r, arithmetic{strconv.Itoa(number)})
	}
	return r
}

// differ returns a test for a unit in which CUDA's reading and one of ROCm's are known, and not the same.
func (r readings) differ(unit *units.Unit) matrix.Set {
	onCUDA, known := r[0].valueIn(unit)
	if known && slices.ContainsFunc(r[1:], func(a arithmetic) bool { value, ok := a.valueIn(unit); return ok && value != onCUDA }) {
		return unit.Model.Matrix.ROCm
	}
	return matrix.Set{}
}

// fate is what code does with a number in the end.
type fate uint8

const (
	compared fate = iota
	switched
	divided // which takes it apart
	kept    // returned, or stored outside the function
	passed  // to a function or a stream
)

type numberUse struct {
	fate
	at token.Range // the whole comparison, or the expression that has the number
}

// numberFlow knows the numbers of one file.
type numberFlow struct {
	*Pass
	platforms int
	fields    map[int]fieldRead // by the first token of the expression
	locals    map[int]readings  // by the token that declares it
	budget    int               // of the uses that are still followed
}

type fieldRead struct {
	last int
	readings
}

func (p *Pass) newNumberFlow(platforms int) *numberFlow {
	const mostUses = 2000
	return &numberFlow{Pass: p, platforms: platforms, fields: map[int]fieldRead{}, locals: map[int]readings{}, budget: mostUses}
}

// receive notes that a call stores a number through an argument, and returns the local that gets it, if the argument is the address of one.
func (f *numberFlow) receive(argument token.Range, number readings) (syntax.Declaration, bool) {
	d, ok := f.DeclarationOf(argument.Last)
	if ok = ok && argument.Len() == 2 && f.Is(argument.First, "&"); ok {
		f.locals[d.At] = number
	}
	return d, ok
}

// read spells an expression for each platform.
func (f *numberFlow) read(expression token.Range) (r readings) {
	for platform := range f.platforms {
		r = append(r, f.spell(expression, func(i int) (arithmetic, int, bool) {
			if field, ok := f.fields[i]; ok {
				return field.readings[platform], field.last, true
			}
			if d, ok := f.DeclarationOf(i); ok && f.locals[d.At] != nil && !f.IsMember(i) {
				return f.locals[d.At][platform], i, true
			}
			return nil, i, false
		}))
	}
	return r
}

// followLocal returns what becomes of the number in a local, from a token on.
func (f *numberFlow) followLocal(d syntax.Declaration, after int) (found []numberUse) {
	const mostUses = 32
	uses, _ := f.usesOfLocal(d, mostUses)
	for _, use := range uses {
		if use > after && !f.Is(use-1, "&") && !f.Is(use+1, "=") {
			found = append(found, f.follow(token.At(use))...)
		}
	}
	return found
}

// follow returns what becomes of the number that an expression gives, through arithmetic, casts and locals.
func (f *numberFlow) follow(number token.Range) (found []numberUse) {
	if f.budget--; f.budget < 0 {
		return nil
	}
	nodes := f.Enclosing(number.Last)
	for len(nodes) > 0 && nodes[0].Tokens.First > number.First {
		nodes = nodes[1:]
	}
	for ; len(nodes) > 1; nodes = nodes[1:] {
		value, parent := nodes[0].Tokens, nodes[1]
		switch parent.Kind {
		case "parenthesized_expression", "cast_expression", "call_expression": // a call is reached only if it is a cast
		case "argument_list":
			if callee := parent.Tokens.First - 1; !f.Is(callee-3, "static_cast") && !isIntegerType(f.Text(callee)) {
				return append(found, numberUse{passed, value})
			}
		case "binary_expression":
			operator := value.Last + 1
			if nodes[0].Field == "right" {
				operator = value.First - 1
			}
			switch {
			case f.Is(operator, "<", "<=", ">", ">=", "==", "!="):
				return append(found, numberUse{compared, parent.Tokens})
			case f.Is(operator, "&&", "||"):
				return found
			case f.Is(operator, "<<") && operator < value.First:
				return append(found, numberUse{passed, value})
			case f.Is(operator, "/", "%") && operator > value.Last:
				found = append(found, numberUse{divided, parent.Tokens})
			}
		case "condition_clause":
			if f.Is(parent.Tokens.First-1, "switch") {
				found = append(found, numberUse{switched, value})
			}
			return found
		case "return_statement":
			return append(found, numberUse{kept, value})
		case "init_declarator", "assignment_expression":
			return append(found, f.followStore(parent.Tokens.First, value)...)
		default:
			return found
		}
	}
	return found
}

func (f *numberFlow) followStore(target int, value token.Range) []numberUse {
	if !f.Is(value.First-1, "=") {
		return nil
	}
	d, ok := f.Declaration(target)
	if !ok {
		d, ok = f.DeclarationOf(target)
	}
	if !ok || !d.IsLocal() || target != value.First-2 {
		return []numberUse{{kept, value}}
	}
	if f.locals[d.At] != nil {
		return nil // its uses are followed already
	}
	f.locals[d.At] = f.read(value)
	return f.followLocal(d, value.Last)
}

// mindsROCm reports whether token i is in a branch for ROCm, or in a function that tells the platforms apart.
func (p *Pass) mindsROCm(i int) bool {
	function := p.Function(i)
	if !p.Shared(i) || function < 0 {
		return !p.Shared(i)
	}
	const mostDirectives = 64
	body := p.Inside(function)
	first := p.DirectivesBefore(body.First)
	for step := first; step < min(p.DirectivesBefore(body.Last), first+mostDirectives); step++ {
		if p.Node.Steps[step].Op == preproc.If && p.Node.MentionsROCm(step) {
			return true
		}
	}
	return p.Find(body, "gcnArchName") >= 0
}
