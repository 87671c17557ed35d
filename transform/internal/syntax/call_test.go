package syntax_test

import (
	"slices"
	"testing"
)

func TestCallArguments(t *testing.T) {
	for code, want := range map[string][]string{
		"@f()":                           nil,
		`@f(g(a, b), {c, d}, ",", e[1])`: {"g ( a , b )", "{ c , d }", `","`, "e [ 1 ]"},
		"@f(k<int, 2>, a)":               {"k < int , 2 >", "a"},
		"@f(k<A<1, 2>, 3>(x), a)":        {"k < A < 1 , 2 > , 3 > ( x )", "a"},
		"@f(a < b, c)":                   {"a < b", "c"},
		"@f(a < b, c > d)":               {"a < b", "c > d"},
		"@f(a, /* , */ b,)":              {"a", "b", ""},
	} {
		f, i := marked(t, code)
		call, ok := f.Call(i)
		var got []string
		for _, argument := range call.Arguments {
			got = append(got, spell(f, argument))
		}
		if !ok || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestLaunches(t *testing.T) {
	for code, want := range map[string][]string{
		"k<<<a, b>>>(x); k<int><<<c, d>>>();":              {"a, b", "c, d"},
		"k << <a, b>> >(x);":                               {"a, b"},
		"k<<<n >> 1, (a > b), 0, f(c >> d)>>>();":          {"n >> 1, (a > b), 0, f(c >> d)"},
		"k<<<1 << n, size<A<B<int>>>(), 0>>>(x);":          {"1 << n, size<A<B<int>>>(), 0"},
		"#define GO(k) k<<<1, \\\n 2>>>\n":                 {"1, \\\n 2"},
		"friend S &operator<<<T>(S &, A<B<C<T>>>);":        nil,
		"cout << a << b; A<B<C<int>>> c; // k<<<1, 2>>>\n": nil,
		"k<<<1, 2(x); k<<<3>>>();":                         {"3", "unclosed"},
		"#define OPEN <<<\nA<B<C<int>>> c;":                nil,
	} {
		f, _ := marked(t, code)
		launches, unclosed := f.Launches()
		var got []string
		for _, launch := range launches {
			got = append(got, f.Source.Slice(f.SpanOf(launch.Configuration())))
		}
		if got = append(got, slices.Repeat([]string{"unclosed"}, len(unclosed))...); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestOperand(t *testing.T) {
	for code, want := range map[string]string{
		"void f() { n = 2 * all[i + 1].first.@x; }": "all [ i + 1 ] . first . x",
		"void f() { g(a, -get(0)->@x / 2); }":       "get ( 0 ) -> x",
		"void f() { if ((*p).@x > 1) {} }":          "( * p ) . x",
		"void f() { k<<<1, 4 * p.@x>>>(); }":        "p . x",
		"int n = (int)ns::p.@x;":                    "ns :: p . x",
	} {
		f, i := marked(t, code)
		if got, ok := f.Operand(i); !ok || spell(f, got) != want {
			t.Errorf("%s: got %q (%t), want %q", code, spell(f, got), ok, want)
		}
	}
}
