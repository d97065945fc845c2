// Mermaid's side of a diagram.
import { createMermaid, MermaidError, type InitializeConfig } from "mermaid";
import { layOut, type Graph, type Layout } from "./elk";

export type Palette = Record<"page" | "well" | "sunken" | "line" | "ink" | "faint", string> & { series: string[] };
export type Drawing = { src: string; width: number; height: number } | { problem: string };

export interface Job {
  text: string;
  dark: boolean;
  palette: Palette;
}

/** Kinds that are graphs in layers. The others have a layout of their own, such as a mind map's tree. */
const LAYERED = /^(?:flowchart|class|state|er$|requirement)/;

function configOf({ dark, palette: { page, well, sunken, line, ink, faint, series } }: Job): InitializeConfig {
  const each = (value: unknown, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, value]));
  return {
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: "base",
    secure: ["theme", "themeVariables", "themeCSS", "darkMode", "fontFamily"],
    themeVariables: {
      darkMode: dark,
      fontSize: "14px",
      ...each(
        page,
        "background erMarkerFill edgeLabelBackground rowBkg rowOdd pieStrokeColor pieOuterStrokeColor scaleLabelColor seriesTextColor",
      ),
      ...each(well, "primaryColor secondaryColor noteBkgColor rowAltBkg rowEven"),
      ...each(sunken, "tertiaryColor clusterBkg"),
      ...each(line, "secondaryBorderColor tertiaryBorderColor clusterBorder noteBorderColor"),
      ...each(ink, "primaryTextColor secondaryTextColor tertiaryTextColor textColor noteTextColor titleColor"),
      ...each(series, "cScale git seriesColorArray plotColorArray"),
      ...each(Array(12).fill(page), "cScaleLabel gitBranchLabel"),
      primaryBorderColor: series[0],
      lineColor: faint,
    },
  };
}

export async function draw(job: Job): Promise<Drawing> {
  // Mermaid wants a layout at once, and ELK answers later. So a drawing is broken off at each graph that is not yet
  // laid out, and begun again when it is.
  const layouts = new Map<string, Layout>();
  const missing: Graph[] = [];
  const engine = (graph: Graph): Layout => {
    const layout = layouts.get(JSON.stringify(graph));
    if (layout) return structuredClone(layout);
    missing.push(graph);
    throw new Error("Not laid out yet.");
  };
  const mermaid = createMermaid();
  mermaid.registerLayoutLoaders([{ name: "elk", loader: async () => engine }]);
  mermaid.initialize(configOf(job));
  for (;;) {
    try {
      const config = LAYERED.test(mermaid.detectType(job.text)) ? { layout: "elk" } : {};
      const { svg, width, height } = await mermaid.render("diagram", job.text, { config });
      // Without a size of its own, an image takes whatever room there is.
      const sized = svg.replace(/<svg\b[^>]*/, (tag) => {
        return `${tag.replace(/ (?:width|height)="[^"]*"/g, "")} width="${width}" height="${height}"`;
      });
      return { src: `data:image/svg+xml,${encodeURIComponent(sized)}`, width, height };
    } catch (error) {
      const graph = missing.pop();
      if (graph) layouts.set(JSON.stringify(graph), await layOut(graph));
      else if (error instanceof MermaidError) return { problem: error.message.slice(0, 300) };
      else throw error;
    }
  }
}
