//go:build !js

package gallery

import (
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// maxWriters bounds a generation of the limiter. In a flood from more addresses, the quietest are forgotten early.
const maxWriters = 10_000

// A limiter lets an address write so many times in any one minute.
type limiter struct {
	most int
	sync.Mutex
	// Each holds the times of an address's writes, oldest first. One that stays quiet for a whole generation is dropped.
	young, old map[netip.Addr][]time.Time
	born       time.Time // of young
}

// admit counts a write, or says how long it must wait.
func (l *limiter) admit(address netip.Addr, now time.Time) (wait time.Duration) {
	if l.most < 0 {
		return 0
	}
	if address.Is6() { // one subscriber has a whole /64
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	l.Lock()
	defer l.Unlock()
	if now.Sub(l.born) >= time.Minute || len(l.young) >= maxWriters {
		l.old, l.young, l.born = l.young, map[netip.Addr][]time.Time{}, now
	}
	times, ok := l.young[address]
	if !ok {
		times = l.old[address]
	}
	for len(times) > 0 && now.Sub(times[0]) >= time.Minute {
		times = times[1:]
	}
	if len(times) < l.most {
		times = append(times, now)
	} else {
		wait = time.Minute - now.Sub(times[0])
	}
	l.young[address] = times
	return wait
}

// clientAddress believes only the last hop of X-Forwarded-For: the proxy wrote that one, and the client the rest.
func clientAddress(r *http.Request, trustProxy bool) netip.Addr {
	if trustProxy {
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		if address := parseAddress(hops[strings.LastIndex(hops, ",")+1:]); address.IsValid() {
			return address
		}
	}
	return parseAddress(r.RemoteAddr)
}

// parseAddress drops any port. What it cannot read is the zero address.
func parseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}
