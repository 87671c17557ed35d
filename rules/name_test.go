package rules_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

// provenRelease is the newest release that every library of the tests' HIP headers is as new as.
const provenRelease rules.Version = 60400

// librariesWithoutHeaders are not among those headers, or, as RCCL, are there in an older release.
var librariesWithoutHeaders = []rules.Library{"tensor", "sparselt", "file", "nccl", "torch"}

// hipHeaderDirs returns the folders of ROCm's and of clang's headers. Without them
// the test is skipped, except in CI, which must not pass by skipping.
func hipHeaderDirs(t *testing.T) []string {
	t.Helper()
	dirs := []string{filepath.Join(os.Getenv("HIP_SDK"), "usr", "include"), "/usr/lib/llvm-19/lib/clang/19/include"}
	_, noROCm := os.Stat(filepath.Join(dirs[0], "hipblas"))
	_, noClang := os.Stat(dirs[1])
	if noROCm != nil || noClang != nil {
		const need = "needs clang 19, and HIP_SDK set to the headers that `.ci/hip-syntax --setup` fetches"
		if os.Getenv("CI") == "true" {
			t.Fatal(need)
		}
		t.Skip(need)
	}
	return dirs
}

func wordsIn(t *testing.T, dirs []string) map[string]bool {
	t.Helper()
	words := map[string]bool{}
	isSeparator := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			// Clang's other headers are large, and those for CUDA would vouch for names that HIP lacks.
			if err != nil || !entry.Type().IsRegular() || strings.Contains(path, "nvidia_detail") || dir != dirs[0] && !strings.Contains(entry.Name(), "hip") && !strings.Contains(entry.Name(), "forward_declares") {
				return err
			}
			text, err := os.ReadFile(path)
			for word := range strings.FieldsFuncSeq(string(text), isSeparator) {
				words[word] = true
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return words
}

func TestHIPNamesOccurInRealHeaders(t *testing.T) {
	words, set, checked := wordsIn(t, hipHeaderDirs(t)), rules.New(), 0
	for _, cuda := range slices.Sorted(set.Names()) {
		name, _ := set.Name(cuda)
		if name.HIP == "" || name.Since > provenRelease || name.Removed != 0 || slices.Contains(librariesWithoutHeaders, name.Library) {
			continue
		}
		checked++
		for part := range strings.SplitSeq(name.HIP, "::") {
			// The headers paste make_double4 and its kin together from the type's name.
			if !words[part] && !words[strings.TrimPrefix(part, "make_")] {
				t.Errorf("%s becomes %s (%s, since %s), which no header has", cuda, name.HIP, name.Library, name.Since)
			}
		}
	}
	if t.Logf("checked %d names", checked); checked == 0 {
		t.Error("no name was checked")
	}
}

func TestNameLookUps(t *testing.T) {
	set := withRuleFile(t, "[names]\n\"ours::cuda\" = { hip = \"ours::hip\" }\n")
	if got := set.Qualifiers("cuda"); !slices.Contains(got, "ours") || !slices.Contains(got, "thrust") {
		t.Errorf("cuda is qualified by %v", got)
	}
	if !rules.IsPrefix("cudaMemcpyHostTo") || rules.IsPrefix("cudaMemcpyHostToNowhere") {
		t.Error("IsPrefix does not tell the start of a name from another word")
	}
	if old, ok := set.HIPName("__HIP_PLATFORM_HCC__"); !ok || !old.Includes(50700) || old.Includes(60000) {
		t.Errorf("a macro that ROCm 6.0 removed is %+v", old)
	}
	if _, ok := set.HIPName("cudaMalloc"); ok {
		t.Error("cudaMalloc is taken for a HIP name")
	}
}

// HIPName works from an index of its own, which reads the data's lines without decoding them.
func TestEveryHIPFormIsAHIPName(t *testing.T) {
	set := rules.New()
	for cuda := range set.Names() {
		name, _ := set.Name(cuda)
		if _, known := set.HIPName(name.HIP); name.HIP != "" && !known {
			t.Errorf("%s becomes %s, which is no HIP name", cuda, name.HIP)
		}
	}
}
