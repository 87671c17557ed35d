package compat_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/compat"
)

func TestReplacement(t *testing.T) {
	for cuda, want := range map[string]compat.Helper{
		"__shfl_down_sync":      {Name: "hipshift::shfl_down_sync", Part: compat.Part{Name: "shuffle"}, Warp: true},
		"umin":                  {Name: "hipshift::umin", Part: compat.Part{Name: "integer"}},
		"__floats2bfloat162_rn": {Name: "hipshift::floats2bfloat162_rn", Part: compat.Part{Name: "bfloat", Requires: "hip/hip_bf16.h", Since: "5.7"}},
	} {
		if got, ok := compat.Replacement(cuda); !ok || got != want {
			t.Errorf("Replacement(%q) = %+v, %v; want %+v", cuda, got, ok, want)
		}
	}
	for _, name := range []string{"", "lane_id", "cooperative_groups", "dp4a", "hipshift::dp4a", "__syncthreads"} {
		if got, ok := compat.Replacement(name); ok {
			t.Errorf("Replacement(%q) = %+v; want none", name, got)
		}
	}
}

func TestNamedFindsEachHelperByItsQualifiedNameOnly(t *testing.T) {
	seen := map[string]bool{}
	for _, want := range compat.Helpers() {
		if got, ok := compat.Named(want.Name); !ok || got != want || seen[want.Name] {
			t.Errorf("Named(%q) = %+v, %v; want %+v, listed once", want.Name, got, ok, want)
		}
		seen[want.Name] = true
	}
	for _, name := range []string{"lane_id", "hipshift::", "hipshift::__dp4a"} {
		if got, ok := compat.Named(name); ok {
			t.Errorf("Named(%q) = %+v; want none", name, got)
		}
	}
}

func TestHeaderSaysThatItIsGenerated(t *testing.T) {
	for _, w := range []compat.Width{compat.Warp32, compat.WarpNative} {
		first, rest, _ := strings.Cut(compat.Header(w), "\n")
		if !strings.HasPrefix(first, "// "+compat.FileName) || !strings.Contains(first, "generated") {
			t.Errorf("the first line is %q", first)
		}
		if strings.Contains(rest, "@forwards") {
			t.Error("a marker was left in")
		}
	}
}

func TestInlineTakesOnlyWhatIsNeededInOrder(t *testing.T) {
	vote, dot := compat.Part{Name: "vote"}, compat.Part{Name: "dot"}
	text := compat.Inline(compat.Warp32, []compat.Part{dot, vote, dot})

	var got []string
	for _, match := range regexp.MustCompile(`#define HIPSHIFT_PART_(\w+)`).FindAllStringSubmatch(text, -1) {
		got = append(got, match[1])
	}
	if want := []string{"BASE", "WIDTH", "LANES", "VOTE", "DOT"}; !slices.Equal(got, want) {
		t.Errorf("parts are %q, want %q", got, want)
	}
	if !strings.HasPrefix(text, "// hipshift: off\n") || !strings.HasSuffix(text, "\n// hipshift: on\n") {
		t.Error("the text is not marked off")
	}
	if text := compat.Inline(compat.Warp32, nil); text != "" {
		t.Errorf("no parts give %q", text)
	}
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		compat.BuildIndex()
	}
}
