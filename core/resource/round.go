package resource

// RoundUp returns the next multiple of step in each resource. A step of zero leaves its resource as it is.
func (a Amount) RoundUp(step Amount) Amount {
	up := func(n, step int64) int64 {
		if step == 0 {
			return n
		}
		return (n + step - 1) / step * step
	}
	return Amount{up(a.Memory, step.Memory), up(a.VCores, step.VCores)}
}
