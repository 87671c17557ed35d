package rules_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/tomlfile"
)

func withRuleFile(t *testing.T, text string) *rules.Set {
	t.Helper()
	set := rules.New()
	if err := set.Add("own.toml", []byte(text)); err != nil {
		t.Fatal(err)
	}
	return set
}

func TestBadRuleFilesGiveTheirLine(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"[names]\n\na = { hip = \"b\"\n[x", "own.toml:4: "},
		{"# ours\n[name]\na = {}\n", `own.toml:2: unknown key "name"; did you mean names?`},
		{"[names]\na = { hip = \"b\" }\nc = { hipp = \"d\" }\n", `own.toml:3: unknown key "hipp"; did you mean hip?`},
		{"[names]\na = {}\na = {}\n", "own.toml:3: "},
		{"[names]\na = \"b\"\n", "own.toml:2: "},
		{"[names]\na = { kind = \"routine\" }\n", `own.toml:2: unknown kind "routine"`},
		{"[names]\na = { since = \"six\" }\n", `own.toml:2: "six" is not a ROCm version`},
		{"[names]\na = { since = 6 }\n", `own.toml:2: write since = "6", in quotes`},
		{"[names.a]\nhip = \"b\"\n[names.c]\n\nremoved = true\n", `own.toml:5: "true" is not a ROCm version`},
		{"[names]\nok = {}\n\"a::b::c\" = {}\n", `own.toml:3: "a::b::c" is not a name`},
		{"[names.a]\nhip = \"b(0)\"\n", `own.toml:1: "b(0)" is not a C++ name`},
		{"[headers]\n\"<a.h>\" = {}\n", "own.toml:2: write a header's path alone"},
		{"[names]\nmine = {}\n[headers]\nmine = { hip = \"b.h\", drop = true }\n", "own.toml:4: mine has both hip and drop"},
		{"[calls]\n\"f(a, a)\" = \"g(a)\"\n", `own.toml:2: "f(a, a)" is not a call`},
		{"[calls]\n\"f(a)\" = \"g(a\"\n", "own.toml:2: the rewrite of f must be one line"},
		{"[calls]\n\"f(a)\" = \"g)a(\"\n", "own.toml:2: the rewrite of f must be one line"},
		{"[calls]\n\"f(a, b)\" = \"f(b, g(a, 0))\"\n", "own.toml:2: the rewrite of f matches its own result"},
		{"[calls]\n\"f(a)\" = \"check_f(f (a))\"\n", "own.toml:2: the rewrite of f matches its own result"},
		{"[calls]\n\"f(a)\" = \"f(f(a), 0)\"\n", "own.toml:2: the rewrite of f matches its own result"},
		{"[targets]\nsm_90 = {}\n", `own.toml:2: "sm_90" is not a target`},
		{"[targets]\ngfx999 = { wavefront = 48 }\n", "own.toml:2: the wavefront of gfx999 must be 32 or 64"},
		{"[ptx]\n\"a.b32\" = {}\n", "own.toml:2: a.b32 needs either a function or a statement"},
		{"[ptx]\n\"a.b32\" = { function = \"f()\" }\n", `own.toml:2: "f()" is not a C++ name`},
		{"[implied]\n\"<a.h>\" = {}\n", "own.toml:2: write a header's path alone"},
		{"[signatures]\nf = { arguments = 1, kernel = 2 }\n", "own.toml:2: the kernel of f must be one of its 1 arguments"},
		{"[hipcub]\nWarpSum = {}\n", "own.toml:2: WarpSum needs either width_after or a helper"},
		{"[versions]\n\"a b\" = 1\n", `own.toml:2: "a b" is not a name`},
		{"[releases]\nnext = {}\n", `own.toml:2: "next" is not a ROCm version`},
	} {
		if err := rules.New().Add("own.toml", []byte(test.text)); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q gives %v, want %s", test.text, err, test.want)
		}
	}
}

func TestRuleFilesAsWindowsSavesThem(t *testing.T) {
	const text = "# café\r\n[names]\r\nmine = { hip = \"yours\" }"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text, "\xef\xbb\xbf" + text, utf16, strings.Replace(text, "é", "\xe9", 1)} {
		if name, _ := withRuleFile(t, saved).Name("mine"); name.HIP != "yours" {
			t.Errorf("%q gives %+v", saved, name)
		}
	}
}

func TestOwnEntryReplacesTheBuiltInOneInItsSetOnly(t *testing.T) {
	set := withRuleFile(t, "[names]\ncudaMalloc = { hip = \"pooledMalloc\" }\n")
	if name, _ := set.Name("cudaMalloc"); name != (rules.Name{HIP: "pooledMalloc"}) || !set.Overrides("cudaMalloc") || set.Overrides("cudaFree") {
		t.Errorf("the project's set has %+v", name)
	}
	if name, _ := rules.New().Name("cudaMalloc"); name.HIP != "hipMalloc" {
		t.Errorf("another set has %+v", name)
	}
	if got, want := slices.Sorted(set.Names()), slices.Sorted(rules.New().Names()); !slices.Equal(got, want) {
		t.Errorf("it lists %d names, want the same %d", len(got), len(want))
	}
}

func TestARuleFileAboveTheLimitIsRefused(t *testing.T) {
	err := rules.New().Add("long.toml", []byte(strings.Repeat("\n", tomlfile.MaxLines+1)))
	if err == nil || !strings.Contains(err.Error(), "long.toml: it is longer than the limit of 10000 lines") {
		t.Errorf("got %v", err)
	}
}

func TestOwnToolkitEntryStaysInItsSet(t *testing.T) {
	set := rules.New()
	if err := set.Add("own.toml", []byte("[versions]\nOUR_VERSION = 3\n")); err != nil {
		t.Fatal(err)
	}
	if own := rules.ToolkitOf(set).Versions; own["OUR_VERSION"] != 3 || own["CUDA_VERSION"] == 0 {
		t.Errorf("the versions are %v", own)
	}
	if _, leaked := rules.ToolkitOf(rules.New()).Versions["OUR_VERSION"]; leaked {
		t.Error("another set has the entry too")
	}
}
