package eval

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// mentions is the words of all build files, in any language and under any condition. No reading of a build
// is complete, but what none of its files has a word for, it can hardly compile or define.
type mentions struct {
	words, cmakeWords map[string]bool
	// globbing has the folders of the build files that may list sources by a pattern.
	globbing map[string]bool
}

// Mentions reports whether a build file, or a template for a header that the build configures, has a macro's name.
func (c *Compilations) Mentions(macro string) bool {
	return c.mentions.words[macro] || c.mentions.words["D"+macro]
}

// MayList reports whether anything in the build files may name a source.
func (c *Compilations) MayList(file string) bool {
	if _, listed := c.Sources[file]; listed {
		return true
	}
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		if c.mentions.globbing[dir] {
			return true
		}
	}
	return hasStem(c.mentions.words, file)
}

// CMakeOmits reports whether CMake lists another source by name, and has no word for this one.
func (c *Compilations) CMakeOmits(file, other string) bool {
	return hasStem(c.mentions.cmakeWords, other) && outline.LanguageOf(c.Sources[other].By) == outline.CMake && !hasStem(c.mentions.cmakeWords, file)
}

func hasStem(words map[string]bool, file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return !slices.ContainsFunc(strings.FieldsFunc(stem, separatesWords), func(word string) bool { return !words[word] })
}

func separatesWords(c rune) bool { return c > 0x7f || !outline.IsNameByte(byte(c)) }

// configures reports whether a file may be an input of configure, or a template that it or CMake fills in.
func configures(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".in", ".ac", ".am", ".m4", ".cmakein", ".inc", ".mak", ".make", ".defs", ".def"}, path.Ext(name)) ||
		name == "configure" || name == "meson_options.txt" || strings.HasPrefix(name, "make.")
}

var (
	sourcePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\*\.(cu|hip|c|cc|cpp|cxx)\b|\bwildcard\b|aux_source_directory|glob\(|os\.walk|listdir`)
	})
	rocmBuild = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(enable_language|check_language|find_package|project)\s*\(([^()]*\s)?HIP\b|\bLANGUAGE\s+HIP\b|\bhip_add_(library|executable)|\bhip::(device|host)\b|\bhipcc\b|amdhip64\b|hsa-runtime64\b|-x ?hip\b`)
	})
)

func (f *finder) noteMentions(file *source.File) {
	isCMake := outline.LanguageOf(file.Path) == outline.CMake
	for word := range strings.FieldsFuncSeq(file.Text, separatesWords) {
		if !f.mentions.words[word] {
			f.mentions.words[strings.Clone(word)] = true
		}
		if isCMake && !f.mentions.cmakeWords[word] {
			f.mentions.cmakeWords[strings.Clone(word)] = true
		}
	}
	isCI := outline.LanguageOf(file.Path) == outline.YAML || outline.LanguageOf(file.Path) == outline.Shell
	// The patterns of CMake are worked out, and those in CI are for formatters.
	if !isCI && !isCMake && containsAny(file.Text, "*.", "wildcard", "glob(", "os.walk", "listdir") && sourcePattern().MatchString(file.Text) {
		f.mentions.globbing[path.Dir(file.Path)] = true
	}
}

// searchROCmBuild notes the first place where a build compiles HIP or links ROCm's runtime.
func (f *finder) searchROCmBuild(code *source.File) {
	if f.CompilesHIP.File != "" {
		return
	}
	if match := rocmBuild().FindStringIndex(code.Text); match != nil {
		f.CompilesHIP = f.place(code, match[0])
	}
}
