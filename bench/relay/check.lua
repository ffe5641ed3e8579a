-- Checks every reply. wrk alone takes a redirect to the sign-in page for a success.
local expected = string.rep("x", 1024)
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function response(status, headers, body)
  if status ~= 200 or body ~= expected then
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
    print(string.format("all good: %d", summary.requests))
  end
end
