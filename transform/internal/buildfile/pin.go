package buildfile

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// pin is a statement that fixes the ROCm release: an image, or a version variable. A matrix has several releases.
type pin struct {
	versions []rules.Version
	start    int
}

// pins is where a file fixes the release.
type pins struct {
	direct  map[*outline.Scope]bool
	within  map[*outline.Scope][]pin // those of a scope and all inside it, without repeats
	nearest map[*outline.Scope]*outline.Scope
}

// mostPins keeps the work for a target bounded. A file with more releases than this pins none.
const mostPins = 32

func findPins(s *script) *pins {
	p := &pins{map[*outline.Scope]bool{}, map[*outline.Scope][]pin{}, map[*outline.Scope]*outline.Scope{}}
	for _, statement := range s.Statements {
		found := pin{pinnedBy(s, statement), statement.Start}
		if len(found.versions) == 0 {
			continue
		}
		p.direct[statement.Scope] = true
		for scope := statement.Scope; len(p.within[scope]) <= mostPins; scope = scope.Parent {
			if slices.ContainsFunc(p.within[scope], func(other pin) bool { return slices.Equal(other.versions, found.versions) }) {
				break
			}
			if p.within[scope] = append(p.within[scope], found); scope == nil {
				break
			}
		}
	}
	return p
}

// around returns the pins that may hold in a scope, and whether one of them is sure to.
func (p *pins) around(scope *outline.Scope) (candidates []pin, pinned bool) {
	scope = p.nearestPinned(scope)
	return p.within[scope], scope != nil
}

func (p *pins) nearestPinned(scope *outline.Scope) *outline.Scope {
	if scope == nil || p.direct[scope] {
		return scope
	}
	if _, ok := p.nearest[scope]; !ok {
		p.nearest[scope] = p.nearestPinned(scope.Parent)
	}
	return p.nearest[scope]
}

func pinnedBy(s *script, statement *outline.Statement) (versions []rules.Version) {
	variable := nameOf(statement.Variable)
	isVersion := variable.has("rocm") && variable.only("rocm version versions ver release default tag")
	for _, word := range statement.Words {
		text := strings.ToLower(strings.Trim(s.Slice(word), `"'`))
		version := imageVersion(text)
		if isVersion && version == 0 {
			version = leadingVersion(text[strings.LastIndex(text, ":-")+1:])
		}
		if version != 0 && len(versions) < mostPins && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// imageVersion reads the release from an image, such as rocm/dev-ubuntu-22.04:6.4 or some/image:2.7-rocm6.4.
func imageVersion(image string) rules.Version {
	repository, tag, _ := strings.Cut(image, ":")
	if strings.ContainsAny(image, " \n") || strings.HasPrefix(tag, "//") || !strings.Contains(repository, "/") {
		return 0
	}
	if _, after, ok := strings.Cut(tag, "rocm"); ok {
		return leadingVersion(after)
	}
	if containsAny(repository, "rocm/dev-", "rocm/rocm-terminal") { // other images have versions of their own
		return leadingVersion(tag)
	}
	return 0
}

// leadingVersion reads 6.4 from "6.4", "rocm-6.4" or "6.4-complete". It is zero for what cannot be a release.
func leadingVersion(text string) rules.Version {
	text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, "-_"), "rocm"), "-_")
	number := text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
	version, err := rules.ParseVersion(number)
	if major, _, _ := version.Parts(); err != nil || major < 3 || major > 19 || !strings.Contains(number, ".") {
		return 0
	}
	return version
}

// versionsNearROCm returns, from the text alone, every number that might be a pin.
func (c *content) versionsNearROCm() map[rules.Version]bool {
	const reach = 200
	versions, at := map[rules.Version]bool{}, 0
	for _, hint := range c.amd {
		before := c.Text[max(0, hint-reach):hint]
		if c.Text[hint]|0x20 != 'r' || isCommentOrMessage(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])) {
			continue
		}
		for at = max(at, hint); at < min(len(c.Text), hint+reach); at++ {
			if c.Text[at] == '\n' && c.Language == outline.Shell {
				break // elsewhere a value may be on the next line
			}
			if isDigit(c.Text[at]) && !isDigit(c.Text[at-1]) && c.Text[at-1] != '.' {
				versions[leadingVersion(c.Text[at:min(len(c.Text), at+len("10.10.10."))])] = true
			}
		}
	}
	delete(versions, 0)
	return versions
}
