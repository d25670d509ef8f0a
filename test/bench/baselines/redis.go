package main

import "strings"

// claimKey opens both stacks' scripts. A key that has been seen returns what was
// kept under it; a new one goes on with the day's next number.
const claimKey = `
local first = redis.call('GET', KEYS[1])
if first then return first end
local number = ARGV[1] .. string.format('%03d', redis.call('INCR', KEYS[2]))
local week = 7 * 24 * 3600
`

const keyPrefix = "key:"

// claim returns the KEYS and ARGV that claimKey needs.
func claim(s sale) (keys, args []string) {
	day := strings.ReplaceAll(s.Order.BusinessDate, "-", "")
	return []string{keyPrefix + s.Key, "count:" + day}, []string{day}
}
