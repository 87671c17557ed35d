package infer

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
)

func isCMake(file string) bool {
	return path.Base(file) == "CMakeLists.txt" || path.Ext(file) == ".cmake"
}

func isMakefile(file string) bool {
	return path.Ext(file) == ".mk" || slices.Contains([]string{"Makefile", "makefile", "GNUmakefile"}, path.Base(file))
}

// isBuildScript reports whether a file may drive a build, by itself or in CI.
func isBuildScript(file string) bool {
	name := path.Base(file)
	return isCMake(file) || isMakefile(file) || strings.HasPrefix(name, "Dockerfile") ||
		slices.Contains([]string{"setup.py", "pyproject.toml", "meson.build", "CMakePresets.json"}, name) ||
		slices.Contains([]string{".sh", ".bash", ".yml", ".yaml", ".bzl"}, path.Ext(file))
}

var (
	// targetList matches a setting of targets, up to the end of its run of names.
	targetList = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:arch|archs|architectures|targets?|gpus)["'\s:?+=(\[]+((?:gfx[\w:+-]+["'\s,;]*)+)`)
	})
	targetName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`gfx\w+`) })
	hashComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|[ \t])#.*`) })
)

// readScript finds what looks the same in every build language: converters, targets and -D.
func (s *survey) readScript(file string) {
	text := s.text(file)
	if !slices.ContainsFunc([]string{"hip", "gfx", "-D"}, func(part string) bool { return strings.Contains(text, part) }) {
		return
	}
	text = hashComment().ReplaceAllString(text, "")
	where := func(offset int) string {
		return fmt.Sprintf("%s:%d", s.tree.Rel(file), 1+strings.Count(text[:offset], "\n"))
	}
	for _, tool := range []struct {
		name      string
		converter rules.Converter
	}{
		{"hipshift convert", rules.Hipshift}, {"hipshift_convert", rules.Hipshift},
		{"hipify-torch", rules.Torch}, {"hipify_cli.py", rules.Torch},
		{"hipify-perl", rules.Perl}, {"hipconvertinplace-perl", rules.Perl},
	} {
		if at := strings.Index(text, tool.name); at >= 0 {
			converter := tool.converter
			if converter == rules.Perl && strings.HasSuffix(text[:at], "hipshift ") {
				converter = rules.Hipshift
			}
			s.conversions = append(s.conversions, conversion{converter: converter, dir: s.tree.Root, why: where(at) + " runs " + tool.name})
		}
	}
	for _, span := range targetList().FindAllStringSubmatchIndex(text, -1) {
		for _, name := range targetName().FindAllString(text[span[2]:span[3]], -1) {
			if _, known := s.rules.Target(name); known && s.targets[name] == "" {
				s.targets[name] = where(span[0])
			}
		}
	}
	if isMakefile(file) {
		for word := range strings.FieldsSeq(text) {
			if name, ok := strings.CutPrefix(word, "-D"); ok && namesROCm(name) {
				s.noteDefine(name, where(strings.Index(text, word)))
			}
		}
	}
}
