package token_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// FuzzScan checks what every rule relies on, whatever the bytes are.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		"\xef\xbb\xbf#include <a.h>\r\nk<<<(a[1]), {2}>>>(x); // c \\\n d\n",
		"#define F(a) a##b \\\r #a\r#if __has_include(\"x\")\r{\r#else\r{\r#endif\r}",
		"u8R\"x(a)\")x\" L'\\'' 1'000e+3 cuda\\\nFree \"open\n' /* hipshift: off */ /*",
		"#error don't ( \n#pragma once\n#\n) ] ( [ } // \x83\\\nx\u00a0µ\xc2",
		"{" + strings.Repeat("1,", 130) + "{2, -3}, {4, /* c */ 5}, 6\n#if A\n7}",
		"{% if not is_rocm %}({% elif a %}f_{{ x }}({# c #}{% else %}[{% endif %})\n#define A {% raw %}{{1}}{% endraw %}{{",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := token.ScanExpanding(&source.File{Text: text})
		defer file.Release()
		if err != nil {
			if !errors.As(err, new(*token.NestingError)) || len(text) <= token.MaxNesting {
				t.Fatalf("refused: %v", err)
			}
			return
		}
		checkSpans(t, file)
		checkBrackets(t, file)
		checkDirectives(t, file)
		checkWords(t, file)
	})
}

func checkSpans(t *testing.T, f *token.File) {
	end := f.Source.Begin()
	for i := range f.Len() + 1 {
		span := f.Span(i)
		if i == f.Len() {
			span = source.Span{Start: len(f.Source.Text), End: len(f.Source.Text)}
		} else if empty := span.Start == span.End; span.Start < end || span.End < span.Start || empty != (f.Kind(i) == token.DirectiveEnd) {
			t.Fatalf("token %d is at %v, after one that ends at %d", i, span, end)
		}
		gap := strings.TrimLeftFunc(f.Source.Text[end:span.Start], func(r rune) bool { return r <= ' ' || r == '\u00a0' || r == '\\' })
		if !f.IsTemplate && gap != "" && !strings.HasPrefix(gap, "//") && !strings.HasPrefix(gap, "/*") {
			t.Fatalf("%q was skipped, and is no comment", gap)
		}
		if place := f.Source.Place(span); place.Line < 1 || place.Column < 1 || place.EndLine < place.Line {
			t.Fatalf("token %d is placed at %+v", i, place)
		}
		end = span.End
	}
}

func checkBrackets(t *testing.T, f *token.File) {
	for i := range f.Len() {
		if outer := f.Outer(i); outer >= i || outer >= 0 && (!f.Is(outer, "(", "[", "{") || f.InDirective(outer) != f.InDirective(i)) {
			t.Fatalf("token %d is inside token %d, %q", i, outer, f.Text(outer))
		}
		if partner := f.Partner(i); partner >= 0 {
			if pair := f.Text(min(i, partner)) + f.Text(max(i, partner)); !slices.Contains([]string{"()", "[]", "{}"}, pair) {
				t.Fatalf("the tokens %d and %d are paired as %q", i, partner, pair)
			}
		}
	}
}

func checkDirectives(t *testing.T, f *token.File) {
	for i := range f.Len() {
		directive, inside := f.DirectiveOf(i)
		switch kind := f.Kind(i); {
		case inside && (!directive.Contains(i) || (kind == token.DirectiveStart) != (i == directive.First) || (kind == token.DirectiveEnd) != (i == directive.Last)):
			t.Fatalf("token %d, of kind %d, is given the directive %v", i, kind, directive)
		case !inside && (kind == token.DirectiveStart || kind == token.DirectiveEnd || kind == token.HeaderName):
			t.Fatalf("token %d, of kind %d, is in no directive", i, kind)
		}
	}
}

func checkWords(t *testing.T, f *token.File) {
	uses := map[string][]int{}
	for i := range f.Len() {
		if f.Kind(i) == token.Identifier {
			uses[f.Text(i)] = append(uses[f.Text(i)], i)
		}
	}
	for word, want := range uses {
		if got := slices.Collect(f.Uses(word)); !slices.Equal(got, want) {
			t.Fatalf("%q is indexed at %v, and stands at %v", word, got, want)
		}
	}
}
