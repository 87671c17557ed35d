package buildfile

// truth is whether a test holds.
type truth uint8

const (
	no       truth = iota
	doubtful       // unknown, and it may hang on the GPU's maker or on the release
	maybe          // unknown, and it has nothing to do with either
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth {
	if t == yes || t == no {
		return yes - t
	}
	return t
}

func (t truth) and(other truth) truth { return min(t, other) }

func (t truth) or(other truth) truth { return t.not().and(other.not()).not() }
