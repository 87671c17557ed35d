package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "missing-return",
		Severity: source.Warning,
		Summary:  "A device function with a result ends without a return.",
		Why: `C++ leaves that undefined. nvcc carries on after the call, so the fault goes unnoticed as long as no one uses the result.
clang takes the end of the function for unreachable, and removes what leads to it: the kernel that calls it may compile to nothing.

It is reported if the function has no return at all, or if its last statement is an assignment or an atomic.`,
		Bad:  `__device__ int bump(int *counter) { atomicAdd(counter, 1); }`,
		Good: `__device__ void bump(int *counter) { atomicAdd(counter, 1); }`,
	},
	Cue:   onlyGPUCode,
	Check: checkMissingReturns,
})

func checkMissingReturns(p *Pass) {
	for qualifier := range p.Uses("__device__") {
		body := p.bodyOfFunctionWithResult(qualifier)
		if body < 0 || !p.fallsOffItsEnd(body) {
			continue
		}
		at, name := p.FunctionName(body), "this operator"
		if operator := p.Find(p.Block(body).Head, "operator"); operator >= 0 {
			at = operator
		} else {
			name = p.Text(at)
		}
		if at >= 0 && p.hasResult(p.Block(body)) {
			p.Report(token.At(at), name+" ends without a return, so clang removes the code that leads there, in its callers too",
				"return a value, or make the function void").Configs = p.Matrix().Device()
		}
	}
}

// bodyOfFunctionWithResult returns the brace that follows a qualifier, or -1 if there is none or the function is plainly void. It parses nothing.
func (p *Pass) bodyOfFunctionWithResult(qualifier int) int {
	const longestHead = 40 // tokens outside brackets
	for i, steps := qualifier, 0; steps < longestHead && !p.InDirective(i); i, steps = max(i, p.Partner(i))+1, steps+1 {
		switch {
		case p.Is(i, "{"):
			return i
		case p.Is(i, ";", "=", "}") && !p.Is(i-1, "operator"), p.Is(i, "void") && !p.Is(i+1, "*"):
			return -1
		}
	}
	return -1
}

// fallsOffItsEnd reports whether the code in some braces reaches the closing one, if it runs at all.
func (p *Pass) fallsOffItsEnd(open int) bool {
	body := p.Inside(open)
	if p.Find(body, "return") >= 0 {
		return p.endsWithStore(body)
	}
	if body.Len() == 0 || p.Find(body, "throw", "goto", "static_assert", "abort", "exit", "asm", "__trap", "__builtin_trap", "__builtin_unreachable") >= 0 {
		return false // an empty one is mostly a template that only its specializations are meant of
	}
	for i := body.First; i <= body.Last; i++ {
		endless := p.Is(i, "while") && p.Is(i+2, "true", "1") || p.Is(i, "for") && p.Is(i+3, ";")
		fails := p.Is(i+1, "(") && p.Is(i+2, "false", "0", "!") && strings.Contains(strings.ToLower(p.Text(i)), "assert")
		if endless || fails || p.mayLeaveByMacro(i) {
			return false
		}
	}
	return true
}

// mayLeaveByMacro reports whether token i starts a statement with a macro that may return or stop.
func (p *Pass) mayLeaveByMacro(i int) bool {
	if p.Kind(i) != token.Identifier || !p.Is(i-1, ";", "{", "}", ")", "else") && p.Kind(i-1) != token.DirectiveEnd {
		return false
	}
	return syntax.IsMacroCase(p.Text(i)) && !p.Is(i+1, "[", "=", ".", "->") ||
		slices.ContainsFunc(p.Graph().Definitions(p.Text(i)), func(m *preproc.Macro) bool { return strings.Contains(m.Text, "return") })
}

// endsWithStore reports whether the last statement of a body stands by itself, and assigns or is an atomic.
func (p *Pass) endsWithStore(body token.Range) bool {
	const longest = 60 // tokens outside brackets
	if !p.Is(body.Last, ";") {
		return false
	}
	first, stores := body.Last, false
	for steps := 0; !p.Is(first-1, ";", "{", "}"); steps++ {
		if first--; steps > longest || p.InDirective(first) || token.IsKeyword(p.Text(first)) {
			return false
		}
		stores = stores || p.Is(first, "=", "+=", "-=", "*=", "|=", "++", "--") || strings.HasPrefix(p.Text(first), "atomic")
		if p.Is(first, ")", "]") && p.Partner(first) >= 0 {
			first = p.Partner(first)
		}
	}
	// Braces before it may be those of an initializer in a return statement.
	return stores && (p.Kind(first) == token.Identifier || p.Is(first, "*"))
}

// hasResult reports whether a function's result is a number, a vector, a pointer, a reference or a class of the file. Any other name may stand for void.
func (p *Pass) hasResult(function *syntax.Block) bool {
	result := function.Result
	if function.Kind != syntax.Function || result.Len() == 0 {
		return false
	}
	if p.Is(result.Last+1, "*", "&") {
		return true
	}
	last := p.Text(result.Last)
	isClass := func(use int) bool { return p.Is(use-1, "struct", "class") && p.Is(use+1, "{", ":") }
	return p.Find(result, "<") < 0 && (last == "bool" || last == "long" || sizes[last] != "" || p.NamesVector(last) || p.AnyUse(last, "defines a class", isClass))
}
