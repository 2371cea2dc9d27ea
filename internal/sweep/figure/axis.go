package figure

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// An axis maps values to the side of a panel.
type axis struct {
	title      string
	log        bool
	categories []string
	tight      bool      // leave no room beyond the values
	counts     bool      // tick only whole numbers
	stops      []float64 // tick just these
	used       bool
	// low and high are scaled: on a log axis they are powers of ten.
	low, high float64
}

func newAxis(c *column, log bool) axis {
	return axis{title: c.name, categories: c.categories(), log: log && c.categories() == nil}
}

func (a *axis) shows(v float64) bool { return !math.IsNaN(v) && (!a.log || v > 0) }

func (a *axis) scaled(v float64) float64 {
	if a.log {
		return math.Log10(max(v, math.SmallestNonzeroFloat64))
	}
	return v
}

func (a *axis) value(scaled float64) float64 {
	if a.log {
		return math.Pow(10, scaled)
	}
	return scaled
}

func (a *axis) include(values ...float64) {
	for _, v := range values {
		if !a.shows(v) {
			continue
		}
		if v = a.scaled(v); !a.used {
			a.low, a.high, a.used = v, v, true
		}
		a.low, a.high = min(a.low, v), max(a.high, v)
	}
}

// settle adds room around the values.
func (a *axis) settle() error {
	span, size := a.high-a.low, max(-a.low, a.high)
	switch {
	case !(size < 1e300) || a.log && size > 300:
		return fmt.Errorf("the values of %s are too large or too small to draw", a.title)
	case a.categories != nil:
		a.low, a.high = -0.5, float64(len(a.categories))-0.5
	case span <= 1e-12*size || span < 1e-300:
		room := size / 10
		if a.log || size < 1e-290 {
			room = 1
		}
		a.low, a.high = a.low-room, a.high+room
	case a.counts && a.low == 0:
		a.high += 0.04 * span
	case !a.tight:
		a.low, a.high = a.low-0.04*span, a.high+0.04*span
	}
	return nil
}

// share returns how far along the axis a value lies, from 0 to 1.
func (a *axis) share(v float64) float64 {
	return min(max((a.scaled(v)-a.low)/(a.high-a.low), 0), 1)
}

// A tick with no label is a minor one.
type tick struct {
	at    float64
	label string
}

// ticks returns at most about so many labelled ticks.
func (a *axis) ticks(most int) (ticks []tick) {
	most = max(most, 2)
	switch {
	case a.categories != nil:
		for i := 0; i < len(a.categories); i += (len(a.categories) + most - 1) / most {
			ticks = append(ticks, tick{float64(i), shorten(a.categories[i], 24)})
		}
		return ticks
	case a.stops != nil && len(a.stops) <= most:
		for _, v := range a.stops {
			ticks = append(ticks, tick{v, strings.Replace(strconv.FormatFloat(v, 'g', 6, 64), "-", "−", 1)})
		}
		return ticks
	case a.log && a.high-a.low > 0.9:
		return a.logTicks(most)
	}
	low, high := a.value(a.low), a.value(a.high)
	step := roundStep((high - low) / float64(most))
	for math.Floor(high/step)-math.Ceil(low/step) < 1 {
		step = roundStep(step / 2.6)
	}
	if a.counts {
		step = max(step, 1)
	}
	for k := math.Ceil(low/step - 1e-9); k <= high/step+1e-9; k++ {
		v := multiple(k, step)
		ticks = append(ticks, tick{v, number(v, step, max(-low, high))})
	}
	return ticks
}

func (a *axis) logTicks(most int) (ticks []tick) {
	decades := a.high - a.low
	stride := int(math.Ceil(decades / float64(most)))
	for power := int(math.Floor(a.low)); float64(power) <= a.high; power++ {
		for digit := 1; digit <= 9; digit++ {
			t := tick{at: float64(digit) * math.Pow10(power)}
			if s := a.scaled(t.at); s < a.low || s > a.high || digit > 1 && decades > 8 {
				continue
			}
			if digit == 1 && power%stride == 0 || (digit == 2 || digit == 5) && (3.3*decades <= float64(most) || decades < 2) {
				t.label = number(t.at, t.at, math.Pow(10, max(-a.low, a.high)+1))
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	for _, digit := range []float64{1, 2, 5} {
		if digit*unit >= x*(1-1e-9) {
			return digit * unit
		}
	}
	return 10 * unit
}

// multiple returns the decimal that a person expects: three times 0.1 is 0.3.
func multiple(k, step float64) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatFloat(k*step, 'g', 15, 64), 64)
	return v
}

// number writes a multiple of step, in the form that suits an axis which reaches size.
func number(v, step, size float64) string {
	if v == 0 {
		v = 0 // not −0
	}
	text := strconv.FormatFloat(v, 'f', max(0, -int(math.Floor(math.Log10(step)+1e-9))), 64)
	if size >= 1e6 || size < 1e-3 {
		digits, power, _ := strings.Cut(strconv.FormatFloat(multiple(1, v), 'e', -1, 64), "e")
		exponent, _ := strconv.Atoi(power)
		if text = digits; exponent != 0 {
			text += "e" + strconv.Itoa(exponent)
		}
	}
	return strings.ReplaceAll(text, "-", "−")
}

func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
