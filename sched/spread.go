package sched

// Latencies that never vary would lock the waves into step at one length of the code
// and not at the next, so in a multi-wave run they are spread evenly around their mean.
//
// A wave draws anew at each wait and with each pass. The operations between two waits
// share a draw, since the wait for the last of several independent ones would be longer
// on average than a lone wave's. A wave's draws depend only on its number, so two
// versions of a kernel meet the same ones.

// spreadBits is the fixed point of a spread: 1<<spreadBits stands for the whole latency.
const spreadBits = 15

// goldenRatio is that number's fraction, of 1<<64.
const goldenRatio = 0x9e3779b97f4a7c15

// A luck is a wave's source of draws. The zero luck keeps every latency at its mean.
type luck struct {
	state uint64
	late  int64 // how far the latest draw lies above the mean, in fixed point
}

// seed starts the draws of a wave, by the finalizer of SplitMix64.
func (l *luck) seed(wave int, r *rules) {
	z := uint64(wave+1) * goldenRatio
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	l.state = z ^ z>>31
	l.draw(r)
}

// draw steps Knuth's 64-bit congruential generator, and uses its top bits.
func (l *luck) draw(r *rules) {
	l.state = l.state*6364136223846793005 + 1442695040888963407
	l.late = int64(l.state) >> 32 * r.spread >> 31
}

// turns gives what the draw adds to a time in ticks, to the nearest turn.
func (l *luck) turns(ticks int64) int64 {
	const unit = spreadBits + turnBits
	return (ticks*l.late + 1<<(unit-1)) >> unit
}
