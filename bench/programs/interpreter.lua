-- SPDX-License-Identifier: GPL-2.0-or-later
-- Calls, tables, strings and garbage.  The argument is the number of rounds.

local function fibonacci(n)
    return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
    return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local function nodes(t)
    return t[1] and 1 + nodes(t[1]) + nodes(t[2]) or 1
end

local function distinct_words(count)
    local seen, words = {}, {}
    for i = 1, count do
        local word = ("w%x"):format(i * 7919 % 509)
        if not seen[word] then
            seen[word], words[#words + 1] = true, word:upper()
        end
    end
    table.sort(words)
    return #table.concat(words, " ")
end

for _ = 1, tonumber(arg[1]) do
    print(fibonacci(21), nodes(tree(11)), distinct_words(3000))
end
