package infer

import (
	"slices"
	"strings"
	"unicode"
)

// reach says whether a ROCm build takes a branch of a build file. "And" is min, "or" is max.
type reach int8

const (
	never reach = iota - 1
	maybe
	always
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

// condition evaluates the words of a CMake or Python condition for a ROCm build.
type condition struct {
	words []string
	// cudaFlag is the value of a flag such as USE_CUDA. Many projects set it for ROCm too.
	cudaFlag reach
}

func evaluate(words []string, cudaFlag reach) reach {
	c := condition{words, cudaFlag}
	return c.or()
}

func (c *condition) take(word string) bool {
	ok := len(c.words) > 0 && strings.EqualFold(c.words[0], word)
	if ok {
		c.words = c.words[1:]
	}
	return ok
}

func (c *condition) or() reach {
	value := c.and()
	for c.take("or") {
		value = max(value, c.and())
	}
	return value
}

func (c *condition) and() reach {
	value := c.operand()
	for c.take("and") {
		value = min(value, c.operand())
	}
	return value
}

func (c *condition) operand() reach {
	if c.take("not") {
		return -c.operand()
	}
	if c.take("(") {
		value := c.or()
		c.take(")")
		return value
	}
	end := 0
	for depth := 0; end < len(c.words); end++ {
		word := strings.ToLower(c.words[end])
		if depth == 0 && (word == "and" || word == "or" || word == ")") {
			break
		}
		switch word {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	test := slices.DeleteFunc(slices.Clone(c.words[:end]), func(word string) bool { return word == "(" || word == ")" })
	c.words = c.words[end:]
	return c.test(test)
}

func (c *condition) test(words []string) reach {
	switch {
	case len(words) == 1 && namesROCm(words[0]):
		return always
	case len(words) == 1 && namesCUDA(words[0]):
		return c.cudaFlag
	case len(words) != 3:
		return maybe
	case words[1] == "!=":
		return -equality(words[2])
	case words[1] == "==" || words[1] == "STREQUAL" || words[1] == "MATCHES":
		return equality(words[2])
	}
	return maybe
}

// equality is the result of comparing the variable that selects the platform with a value.
func equality(value string) reach {
	switch {
	case namesROCm(value):
		return always
	case namesCUDA(value):
		return never
	}
	return maybe
}
