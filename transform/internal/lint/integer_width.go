package lint

import (
	"slices"
	"strconv"
	"strings"
)

// width is the size of an integer, as far as words show it.
type width uint8

const (
	unknownWidth width = iota
	narrow             // 32 bits or fewer
	wide
)

func widthOfType(words []string) width {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return word == "const" || word == "constexpr" || word == "static" || word == "std" || word == "::"
	})
	if slices.ContainsFunc(words, func(word string) bool { return word == "long" || strings.Contains(word, "64") }) {
		return wide
	}
	if len(words) > 0 && slices.Contains([]string{"int", "unsigned", "uint", "uint32_t", "int32_t", "uint32", "u32", "short", "uint16_t"}, words[len(words)-1]) {
		return narrow
	}
	return unknownWidth
}

// widthOfValue knows literals, alone or under a cast, a sign or a complement.
func widthOfValue(words []string) width {
	for len(words) > 1 && (words[0] == "-" || words[0] == "~" || words[0] == "(" && slices.Index(words, ")") == len(words)-1) {
		if words[0] == "(" {
			words = words[:len(words)-1]
		}
		words = words[1:]
	}
	switch open, shift := slices.Index(words, "("), slices.IndexFunc(words, func(word string) bool { return word == "<<" || word == ">>" }); {
	case len(words) == 1 && (words[0] == "UINT_MAX" || words[0] == "UINT32_MAX"):
		return narrow
	case shift == 1 && len(words) == 3: // a shift has the type of its left side
		return widthOfValue(words[:1])
	case shift == 2 && open == 0 && slices.Equal(words[len(words)-3:], []string{")", "-", "1"}):
		return widthOfValue(words[1:2])
	case len(words) == 1:
		digits := strings.TrimRight(words[0], "uUlL")
		value, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
		switch suffix := strings.ToLower(words[0][len(digits):]); {
		case err != nil:
			return unknownWidth
		case strings.Contains(suffix, "l") || value>>32 != 0 || value>>31 != 0 && suffix == "" && digits[0] != '0':
			return wide
		}
		return narrow
	case open == 0 && slices.Index(words, ")") > 0 && len(words)-slices.Index(words, ")") <= 3: // (unsigned)-1
		return widthOfType(words[1:slices.Index(words, ")")])
	case open > 2 && words[0] == "static_cast" && slices.Index(words, ")") == len(words)-1:
		return widthOfType(words[2 : open-1])
	case open > 0 && slices.Index(words, ")") == len(words)-1: // uint32_t(-1)
		return widthOfType(words[:open])
	}
	return unknownWidth
}

func widthOfDeclared(typeWords, valueWords []string) width {
	if len(typeWords) == 0 || slices.Contains(typeWords, "auto") {
		return widthOfValue(valueWords)
	}
	return widthOfType(typeWords)
}
