package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector trades memory for time up to a limit, since a run is short and most of its garbage is files that were read.
func paceCollector() {
	debug.SetGCPercent(150)
	limitMemory(0)
}

// limitMemory runs again after each collection. Under a fixed limit, a very large tree would be collected without a pause.
func limitMemory(live uint64) {
	const usual = 160 << 20
	debug.SetMemoryLimit(int64(max(usual, live*3/2)))
	runtime.AddCleanup(new(*byte), func(heap []metrics.Sample) {
		metrics.Read(heap)
		limitMemory(heap[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
