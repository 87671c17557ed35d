package rules_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func TestHIPHeadersExist(t *testing.T) {
	dir, set, checked := hipHeaderDirs(t)[0], rules.New(), 0
	for _, cuda := range slices.Sorted(set.Headers()) {
		header, _ := set.Header(cuda)
		if header.HIP == "" || header.HIP == "stdint.h" || header.Since > provenRelease || header.Removed != 0 || slices.Contains(librariesWithoutHeaders, header.Library) {
			continue
		}
		checked++
		if _, err := os.Stat(filepath.Join(dir, header.HIP)); err != nil {
			t.Errorf("%s (%s): %v", cuda, header.Library, err)
		}
	}
	if t.Logf("checked %d headers", checked); checked == 0 {
		t.Error("no header was checked")
	}
}

func TestLongestHeaderRuleWins(t *testing.T) {
	set := withRuleFile(t, `[headers]
"lib/" = { hip = "roc/" }
"lib/all/" = { hip = "roc/all.h" }
"lib/all/own.h" = { note = "none" }
"ten/cuda/" = { hip = "ten/hip/", library = "torch" }`)
	for include, want := range map[string]string{
		"lib/cuda/a.h": "roc/cuda/a.h", "lib/all/b/c.h": "roc/all.h", "lib/all/own.h": "", "ten/cuda/CUDAGuard.h": "ten/hip/HIPGuard.h",
	} {
		if header, ok := set.Header(include); !ok || header.HIP != want {
			t.Errorf("%s becomes %q, want %q", include, header.HIP, want)
		}
	}
	for _, include := range []string{"", "/", "lib", "library/a.h", "my/lib/a.h", "my/cuda.h"} {
		if header, ok := set.Header(include); ok {
			t.Errorf("%q has the rule %+v", include, header)
		}
	}
}

func TestTwinPath(t *testing.T) {
	for original, want := range map[string]string{
		"k.cu": "k.hip", "cuda/k.cu": "hip/k.hip", "cuda/v.h": "hip/v.h", "a/CUDAUtil.cuh": "a/HIPUtil.cuh", "a/u.h": "a/u_hip.h",
	} {
		if got := rules.TwinPath(original); got != want {
			t.Errorf("%s becomes %s, want %s", original, got, want)
		}
	}
}
