package preproc_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// FuzzEvaluate reads any text as directives, and evaluates each condition under the macros before it.
// An answer that is given while a macro is unknown must hold whatever the macro turns out to be.
func FuzzEvaluate(f *testing.F) {
	for _, seed := range []string{
		"#if defined(UNKNOWN) && UNKNOWN > 2 || !(1 << 3 ? -1u : 'a') % 0x2\n#elifndef A\n#else\n#endif\n",
		"#define F(a, b) a ## b + b\n#define G F\n#define A A + 1\n#if G(1, 2) > F(, A) && 0 && UNKNOWN\n",
		"#define V(a, ...) W(__VA_ARGS__, a)\n#define W(a, rest...) a __VA_OPT__(x)\n#if V(1, 2, 3) or not UNKNOWN\n",
		"#ifndef G\n#define G\n#if __has_include(<a.h>) || 1\n#endif\n#undef G\n#endif\n#endif\n#else",
		"#define A B B\n#define B C C\n#define C A(\n#if A A )\n#define\n#define (\n#ifdef\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := token.Scan(&source.File{Text: text})
		defer file.Release()
		if err != nil {
			return
		}
		outline, defined := preproc.Read(file), macros{}
		for n, step := range outline.Steps {
			if int(step.In) >= outline.Branches || int(step.After) >= outline.Branches || int(step.Next) <= n {
				t.Fatalf("step %d of %d branches is %+v", n, outline.Branches, step)
			}
			switch step.Op {
			case preproc.Define:
				defined[step.Operand] = step.Macro
			case preproc.If, preproc.Elif:
				checkAnswerHolds(t, step.Condition, defined)
			}
		}
	})
}

func checkAnswerHolds(t *testing.T, condition []string, defined macros) {
	written := slices.Clone(condition)
	answer, err := preproc.Evaluate(condition, defined)
	if !slices.Equal(condition, written) {
		t.Fatalf("evaluating %q changed it to %q", written, condition)
	}
	if err != nil && (!errors.Is(err, preproc.ErrExpansion) || answer != preproc.Unknown) {
		t.Fatalf("%q is %v, with the error %v", condition, answer, err)
	}
	if _, known := defined[unknownMacro]; known || answer == preproc.Unknown {
		return
	}
	defer delete(defined, unknownMacro)
	for _, macro := range []*preproc.Macro{nil, preproc.Value("0"), preproc.Value("7")} {
		defined[unknownMacro] = macro
		if got, _ := preproc.Evaluate(condition, defined); got != answer && got != preproc.Unknown {
			t.Fatalf("%q is %v, but %v once %s is %+v", condition, answer, got, unknownMacro, macro)
		}
	}
}
