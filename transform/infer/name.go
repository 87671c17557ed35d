package infer

import (
	"slices"
	"strings"
	"unicode"
)

// wordsOf splits a name such as USE_ROCM or torch.version.hip, in upper case.
func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// namesPlatform reports whether a name stands for a platform itself, as USE_HIP and HIP_BUILD
// do, and not for an option of it, as HIP_GRAPHS does.
func namesPlatform(name string, platform ...string) bool {
	words := slices.DeleteFunc(wordsOf(name), func(word string) bool {
		return slices.Contains([]string{"BUILD", "ENABLE", "ENABLED", "FOUND", "BACKEND", "PLATFORM"}, word)
	})
	return len(words) > 0 && slices.Contains(platform, words[len(words)-1]) && !hasAny(words, "NO", "NOT", "SKIP", "DISABLE", "WITHOUT")
}

func namesROCm(name string) bool { return namesPlatform(name, "HIP", "ROCM", "AMD") }
func namesCUDA(name string) bool { return namesPlatform(name, "CUDA", "NVIDIA") }
