package targets

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// Explain returns the page of a target, named as the compiler does (gfx942) or by a product (MI300X).
func Explain(set *rules.Set, what string) (page string, ok bool) {
	name, _, _ := strings.Cut(strings.ToLower(what), ":")
	found := set.TargetsOfProduct(what)
	if target, ok := set.Target(name); ok {
		found = []rules.Target{target}
	}
	var pages []string
	for _, target := range found {
		pages = append(pages, pageOf(set, target))
	}
	return strings.Join(pages, "\n"), len(pages) > 0
}

func pageOf(set *rules.Set, t rules.Target) string {
	var page strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&page, "  %-11s%s\n", label, value)
		}
	}
	fmt.Fprintf(&page, "%s: an AMD GPU target\n\n", t.Name)
	row("Family", t.Family)
	row("Products", t.Products)
	if t.Wavefront != 0 {
		row("Wavefront", lanes(t)+" lanes")
	}
	if !t.FeaturesUnknown {
		row("Features", cmp.Or(strings.Join(t.Features, ", "), "none"))
	}
	row("Generic", t.Generic)
	var covered []string
	for _, other := range set.Targets() {
		if other.Generic == t.Name {
			covered = append(covered, other.Name)
		}
	}
	row("Covers", strings.Join(covered, ", "))
	if t.OnlyFNUZ {
		row("FP8", "only the FNUZ types in device code")
	}
	if t.OnlyOCP {
		row("FP8", "only the OCP types in device code")
	}
	if t.NoTextures {
		row("Textures", "none")
	}
	row("Shared", fmt.Sprintf("%d KiB of memory for a block", t.SharedMemory))
	row("Compiles", compilesInWords(t))
	switch {
	case t.SupportedLast != 0:
		row("Supported", fmt.Sprintf("ROCm %s to %s", t.SupportedSince, t.SupportedLast))
	case t.SupportedSince != 0:
		row("Supported", fmt.Sprintf("since ROCm %s", t.SupportedSince))
	}
	if t.Removed == 0 {
		row("Build with", "--offload-arch="+t.Name)
	}
	return page.String()
}

func compilesInWords(t rules.Target) string {
	if t.Since == 0 {
		return "in LLVM, but in no known ROCm release"
	}
	words := "since ROCm " + t.Since.String()
	if t.SinceOrEarlier {
		words += " or earlier"
	}
	if t.Removed != 0 {
		words += "; removed in " + t.Removed.String()
	}
	return words
}
