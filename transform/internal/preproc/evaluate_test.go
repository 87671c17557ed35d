package preproc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

const unknownMacro = "UNKNOWN"

// macros is an environment in which only unknownMacro is unknown, until it has an entry. Nil is undefined.
type macros map[string]*preproc.Macro

func (m macros) Macro(name string) (*preproc.Macro, preproc.Truth) {
	switch macro, known := m[name]; {
	case macro != nil:
		return macro, preproc.True
	case name == unknownMacro && !known:
		return nil, preproc.Unknown
	}
	return nil, preproc.False
}

func (macros) HasInclude(operand string) preproc.Truth {
	if operand == "<there.h>" {
		return preproc.True
	}
	return preproc.False
}

func read(t *testing.T, text string) (*token.File, preproc.Outline) {
	t.Helper()
	file, err := token.Scan(&source.File{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return file, preproc.Read(file)
}

func evaluate(t *testing.T, defines, condition string) (preproc.Truth, error) {
	t.Helper()
	_, outline := read(t, defines+"\n#if "+condition)
	env := macros{"OPAQUE": {Opaque: true}}
	for _, step := range outline.Steps {
		if step.Op == preproc.Define {
			env[step.Operand] = step.Macro
		}
	}
	return preproc.Evaluate(outline.Steps[len(outline.Steps)-1].Condition, env)
}

func TestEvaluate(t *testing.T) {
	const defines = `
#define TWO 1 + 1 // a comment
#define SELF SELF + 1
#define SAME(x) x
#define OTHER_NAME SAME
#define GLUE(a, b) a ## b
#define MINUS(a, b) 3 - a ## b
#define SECOND(a, b, ...) b
#define FORWARD(...) SECOND(__VA_ARGS__, 0)
#define NAMED(rest...) SECOND(rest, 0)
#define OPTIONAL(...) SECOND(1 __VA_OPT__(, 1), 0)
#define SPACED (x)
#define V_1 5`
	for want, conditions := range map[preproc.Truth][]string{
		preproc.True: {
			"TWO * 3 == 4", "-1 > 0u", "-1 < 0", "010 == 8 && 0b11 == 3 && 1'000 == 0x3E8ull", "'a' == 97", "-7 / 2 == -3", "-8 >> 1 == -4",
			"(1 ? -1 : 0u) > 0", "not false and true", "UNKNOWN || 1", "defined OPAQUE", "!NOWHERE", "__has_include(<there.h>)", "defined(__has_include)",
			"SAME(SELF) == 1", "OTHER_NAME(2) == 2", "GLUE(V_, 1) == 5", "MINUS(, 2) == 1", "FORWARD(1, 7) == 7", "NAMED(1, 7) == 7", "1 ? 1 : UNKNOWN",
		},
		preproc.False: {"0 && 1 / 0", "UNKNOWN && 0", "defined NOWHERE", "SAME", "SPACED", "FORWARD(1)", `__has_include("absent.h")`},
		preproc.Unknown: {
			"UNKNOWN", "!defined(UNKNOWN)", "UNKNOWN > 1 && 1", "UNKNOWN ? 1 : 0", "OPAQUE > 1", "UNKNOWN(1, 2)", "SAME(UNKNOWN)", "OPTIONAL(x)",
			"", "1 +", "(1", "1 1", "1 / 0", "1 << 64", "1.5", `"text"`, "99999999999999999999",
		},
	} {
		for _, condition := range conditions {
			if got, err := evaluate(t, defines, condition); got != want || err != nil {
				t.Errorf("#if %s is %v (%v), want %v", condition, got, err, want)
			}
		}
	}
}

func TestExpansionLimits(t *testing.T) {
	chain := func(format string, levels int) string {
		text := "#define M0 1\n#define TWICE(x) x + x\n"
		for n := range levels {
			text += fmt.Sprintf(format, n+1, n)
		}
		return text
	}
	const doubling, nesting = "#define M%d M%[2]d + M%[2]d\n", "#define M%d (M%d)\n"
	for _, test := range []struct {
		name, defines, condition string
		refused                  bool
	}{
		{"doubled 10 times", chain(doubling, 10), "M10 == 1024", false},
		{"doubled 40 times", chain(doubling, 40), "M40", true},
		{"an argument doubled 40 times", chain(doubling, 0), strings.Repeat("TWICE(", 40) + "1" + strings.Repeat(")", 40), true},
		{"900 levels", chain(nesting, 900), "M900", false},
		{"1100 levels", chain(nesting, 1100), "M1100", true},
		{"long as it is written", "", strings.Repeat("1+", preproc.MaxExpansion) + "1", true},
	} {
		got, err := evaluate(t, test.defines, test.condition)
		if errors.Is(err, preproc.ErrExpansion) != test.refused || (got == preproc.True) == test.refused {
			t.Errorf("%s: got %v and the error %v", test.name, got, err)
		}
	}
}
