import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The page is loaded from the program itself, and its security policy allows no data: URLs.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 2000, target: "safari16" },
});
