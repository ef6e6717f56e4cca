// In one process, the tests share a report and a browser.

import "./lab.test.js";
import "./report.test.js";
