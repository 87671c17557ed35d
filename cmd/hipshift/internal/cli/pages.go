package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform"
)

// field is a line of a page. One without a value is left out.
type field struct{ label, value string }

func page(subject, what string, fields ...field) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n", subject, what)
	for _, f := range fields {
		if f.value != "" {
			fmt.Fprintf(&text, "  %-11s%s\n", f.label, f.value)
		}
	}
	return text.String()
}

func cudaNamePage(set *rules.Set, cuda string) (string, bool) {
	name, known := set.Name(cuda)
	calls := set.Calls(cuda)
	if !known && len(calls) == 0 {
		return "", false
	}
	fields := []field{{"Library", string(name.Library)}}
	if name.HIP != "" {
		fields = append(fields, field{"HIP", name.HIP}, field{"ROCm", lifetimeInWords(name.Lifetime)})
	} else if len(calls) == 0 {
		fields = append(fields, field{"HIP", "has no name for it"})
	}
	fields = append(fields, field{"Converted", transform.Helper(cuda)}, field{"Nearest", name.Roc})
	for _, call := range calls {
		fields = append(fields, field{"Call", callInWords(cuda, call)})
	}
	fields = append(fields, field{"Note", name.Note})
	if known {
		fields = append(fields, field{"Missed by", convertersThatMiss(cuda, name)})
	}
	return page(cuda, "a CUDA "+strings.ReplaceAll(string(cmp.Or(name.Kind, "name")), "-", " "), fields...), true
}

func cudaHeaderPage(set *rules.Set, cuda string) (string, bool) {
	header, known := set.Header(cuda)
	hip := field{"HIP", cmp.Or(header.HIP, "has no header for it")}
	var releases string
	if header.Drop {
		hip.value = "needs no header for it but hip/hip_runtime.h"
	} else if header.HIP != "" {
		releases = lifetimeInWords(header.Lifetime)
	}
	return page(cuda, "a CUDA header", field{"Library", string(header.Library)}, hip, field{"ROCm", releases}, field{"Note", header.Note}), known
}

func hipNamePage(set *rules.Set, hip string) (string, bool) {
	availability, known := set.HIPName(hip)
	origins := cudaNamesOf(set, hip)
	return hipPage(hip, "a HIP name", origins, availability), known || len(origins) > 0
}

// cudaNamesOf returns the names that are renamed to a HIP name.
func cudaNamesOf(set *rules.Set, hip string) (origins []string) {
	for cuda := range set.Names() {
		if name, _ := set.Name(cuda); hip != "" && name.HIP == hip {
			origins = append(origins, cuda)
		}
	}
	return origins
}

func hipHeaderPage(set *rules.Set, hip string) (string, bool) {
	availability, stated := set.HIPHeader(hip)
	var origins []string
	for cuda := range set.Headers() {
		if header, _ := set.Header(cuda); hip != "" && header.HIP == hip {
			// The header is as old as the oldest CUDA header that it serves.
			if !stated && (len(origins) == 0 || header.Since < availability.Since) {
				availability.Lifetime = header.Lifetime
			}
			origins = append(origins, cuda)
		}
	}
	return hipPage(hip, "a ROCm header", origins, availability), stated || len(origins) > 0
}

func hipPage(hip, what string, origins []string, availability rules.Availability) string {
	slices.Sort(origins)
	return page(hip, what, field{"CUDA", strings.Join(origins, ", ")}, field{"ROCm", lifetimeInWords(availability.Lifetime)},
		field{"Use", availability.Use}, field{"Note", availability.Note})
}

func lifetimeInWords(l rules.Lifetime) string {
	switch {
	case l.Since != 0 && l.Removed != 0:
		return fmt.Sprintf("since %s; removed in %s", l.Since, l.Removed)
	case l.Since != 0:
		return fmt.Sprintf("since %s", l.Since)
	case l.Removed != 0:
		return fmt.Sprintf("removed in %s", l.Removed)
	}
	return "no release is known to lack it"
}

// callInWords shows a rewrite with the arguments a, b, c.
func callInWords(function string, call rules.Call) string {
	arguments := make([]string, call.Arity)
	for i := range arguments {
		arguments[i] = string(rune('a' + i))
	}
	result := call.Text[0]
	for i, argument := range call.Arguments {
		result += arguments[argument] + call.Text[i+1]
	}
	return fmt.Sprintf("%s(%s) becomes %s", function, strings.Join(arguments, ", "), result)
}

func convertersThatMiss(cuda string, name rules.Name) string {
	// Converters treat qualified names and namespaces by patterns, which the table does not show by this key.
	if name.HIP == "" || name.HIP == cuda || name.Kind == rules.Namespace || strings.Contains(cuda, "::") {
		return ""
	}
	var missing []string
	for _, converter := range []rules.Converter{rules.Torch, rules.TorchV1, rules.Perl} {
		if _, converts := converter.Replacement(cuda); !converts {
			missing = append(missing, string(converter))
		}
	}
	return strings.Join(missing, ", ")
}
