package infer

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// namesPlatform reports whether a name stands for a platform itself, as USE_HIP and HIP_BUILD
// do, and not for an option of it, as HIP_GRAPHS does.
func namesPlatform(name string, platform ...string) bool {
	words := slices.DeleteFunc(outline.NameWords(name), func(word string) bool {
		return slices.Contains([]string{"build", "enable", "enabled", "found", "backend", "platform"}, word)
	})
	return len(words) > 0 && slices.Contains(platform, words[len(words)-1]) && !hasAny(words, "no", "not", "skip", "disable", "without")
}

func namesROCm(name string) bool { return namesPlatform(name, "hip", "rocm", "amd") }
func namesCUDA(name string) bool { return namesPlatform(name, "cuda", "nvidia") }
