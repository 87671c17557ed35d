package rules_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
)

// FuzzAdd checks that a rule file is either refused by name, or safe to look things up in.
func FuzzAdd(f *testing.F) {
	for _, seed := range []string{
		"[names]\nmyMalloc = { hip = \"hipMalloc\", kind = \"function\", since = \"6.2\" }\n\"my::call\" = { note = \"none\" }\n",
		"\xef\xbb\xbf[headers]\r\n\"my/\" = { hip = \"yours/\", library = \"torch\" }\r\n\"a.h\" = { drop = true }\r\n",
		"[calls]\n\"copy(to, from)\" = \"hipMemcpy(to, from, sizeof(*to), hipMemcpyDefault)\"\n\"f()\" = \"f(0)\"\n",
		"[hip_names]\nhipOld = { removed = \"7\", use = \"hipNew\", member = true }\n[hip_headers]\n\"old/\" = { use = \"new/\" }\n",
		"[targets]\ngfx999 = { wavefront = 64, since = \"7.1\" }\n[releases]\n\"9.0\" = { hip = \"9.0\" }\n",
		"[names.a]\nhip = 1\n[[names]]\n",
		"\xff\xfe[\x00n\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		set := rules.New()
		if err := set.Add("own.toml", content); err != nil {
			if !strings.HasPrefix(err.Error(), "own.toml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		var tables map[string]map[string]any
		_ = toml.Unmarshal(content, &tables) // it fails for UTF-16, which leaves fewer keys to try
		for key := range tables["names"] {
			if _, ok := set.Name(key); !ok || !set.Overrides(key) {
				t.Errorf("the name %q was accepted and is not found", key)
			}
		}
		for key := range tables["headers"] {
			if _, ok := set.Header(key); !ok {
				t.Errorf("the header %q was accepted and is not found", key)
			}
		}
		for key := range tables["hip_headers"] {
			if _, ok := set.HIPHeader(key); !ok {
				t.Errorf("the HIP header %q was accepted and is not found", key)
			}
		}
		for key := range tables["targets"] {
			if _, ok := set.Target(key); !ok {
				t.Errorf("the target %q was accepted and is not found", key)
			}
		}
		for key := range tables["calls"] {
			checkCallIsUsable(t, set, key)
		}
		if _, err := set.ReleasesIn(rules.Range{}); err != nil {
			t.Errorf("no release is left: %v", err)
		}
	})
}

func checkCallIsUsable(t *testing.T, set *rules.Set, pattern string) {
	t.Helper()
	function, _, _ := strings.Cut(pattern, "(")
	calls := set.Calls(function)
	if len(calls) == 0 {
		t.Errorf("the call %q was accepted and is not found", pattern)
	}
	for _, call := range calls {
		if len(call.Text) != len(call.Arguments)+1 {
			t.Errorf("%q has %d texts around %d arguments", pattern, len(call.Text), len(call.Arguments))
		}
		for _, argument := range call.Arguments {
			if argument < 0 || argument >= call.Arity {
				t.Errorf("%q uses argument %d of %d", pattern, argument, call.Arity)
			}
		}
	}
}
