-- Checks every reply. wrk alone takes a redirect to the sign-in page for a success.
-- Its argument is a text that the body must hold. If that is empty, the body must be the page.
local page = string.rep("x", 1024)
local text
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  text = args[1]
end

local function good(body)
  if text == "" then
    return body == page
  end
  return body:find(text, 1, true)
end

function response(status, headers, body)
  if status ~= 200 or not good(body) then
    wrong = wrong + 1
    example = example or ("status " .. status .. " with " .. #body .. " bytes")
  end
end

function done(summary)
  local errors = summary.errors
  local faults = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do
    if thread:get("wrong") > 0 then
      faults = faults + thread:get("wrong")
      print(thread:get("wrong") .. " wrong replies, such as " .. thread:get("example"))
    end
  end
  if faults == 0 and summary.requests > 0 then
    print(string.format("all good: %d %.0f", summary.requests, summary.requests * 1e6 / summary.duration))
  end
end
