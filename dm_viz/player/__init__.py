"""The browser's side: ES modules that play a recording and know no algorithm."""
