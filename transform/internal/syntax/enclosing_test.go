package syntax_test

import (
	"slices"
	"testing"
)

func TestEnclosing(t *testing.T) {
	for statement, want := range map[string][]string{
		"@g(1);":             {"function:identifier", ":call_expression", ":expression_statement"},
		"if (@g(1)) {}":      {"function:identifier", "value:call_expression", "condition:condition_clause", ":if_statement"},
		"a = 1 + + * @g ) ;": nil,
	} {
		f, i := marked(t, "void f() { "+statement+" }")
		var got []string
		for _, node := range f.Enclosing(i) {
			got = append(got, node.Field+":"+node.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
	}
}
