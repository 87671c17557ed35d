package infer

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// isBuildScript reports whether a file may drive a build, by itself or in CI.
func isBuildScript(file string) bool {
	if language := outline.LanguageOf(file); language != outline.Other && language != outline.Python {
		return true
	}
	return path.Ext(file) == ".bzl" || slices.Contains([]string{"setup.py", "pyproject.toml", "meson.build", "CMakePresets.json"}, path.Base(file))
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
// It searches the text, because TOML, JSON, Meson and Bazel have no outline.
func (s *survey) readScript(file string) {
	text := s.load(file).Text
	if !slices.ContainsFunc([]string{"hip", "gfx", "-D"}, func(part string) bool { return strings.Contains(text, part) }) {
		return
	}
	text = hashComment().ReplaceAllString(text, "")
	where := func(offset int) place { return s.placeAfter(file, text[:offset]) }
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
			s.conversions = append(s.conversions, conversion{converter: converter, dir: s.tree.Root, why: fmt.Sprintf("%s runs %s", where(at), tool.name)})
		}
	}
	for _, span := range targetList().FindAllStringSubmatchIndex(text, -1) {
		if strings.Contains(text[strings.LastIndexByte(text[:span[0]], '\n')+1:span[0]], "REMOVE_ITEM") {
			continue
		}
		for _, name := range targetName().FindAllString(text[span[2]:span[3]], -1) {
			if _, known := s.rules.Target(name); known && s.targets[name] == (place{}) {
				s.targets[name] = where(span[0])
			}
		}
	}
	if outline.LanguageOf(file) == outline.Make {
		for word := range strings.FieldsSeq(text) {
			if name, ok := strings.CutPrefix(word, "-D"); ok && namesROCm(name) {
				s.noteDefine(name, where(strings.Index(text, word)))
			}
		}
	}
}
