package rules_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func TestCallTemplates(t *testing.T) {
	set := withRuleFile(t, `[calls]
"copy(to, from)" = "into(from, to_host, sizeof(*to), to)"
"copy( to )" = "copy(to, 0)"
"sync()" = "wait()"
"cudaEventCreate(e, f)" = "ourEvent(e)"`)
	for function, want := range map[string][]rules.Call{
		"copy": {
			{Arity: 1, Text: []string{"copy(", ", 0)"}, Arguments: []int{0}},
			{Arity: 2, Text: []string{"into(", ", to_host, sizeof(*", "), ", ")"}, Arguments: []int{1, 0, 0}},
		},
		"sync":            {{Text: []string{"wait()"}}},
		"cudaEventCreate": {{Arity: 2, Text: []string{"ourEvent(", ")"}, Arguments: []int{0}}},
		"into":            nil,
	} {
		got := slices.SortedFunc(slices.Values(set.Calls(function)), func(a, b rules.Call) int { return a.Arity - b.Arity })
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %+v, want %+v", function, got, want)
		}
	}
}
