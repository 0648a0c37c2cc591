package lanes

// Proved reports whether the lanes' distances from one another are known in every
// wave, on every trip, with nothing assumed. The base is aligned only as Align says.
func (a *Access) Proved() bool { return a.Lanes != nil && a.Assumed == 0 }
