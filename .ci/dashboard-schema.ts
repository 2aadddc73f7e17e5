// Grafana's own types, tightened so that each kind of panel is checked against the options of that kind.

import type { Dashboard, FieldConfig, FieldConfigSource, GraphFieldConfig, Panel, RowPanel } from "@grafana/schema";
import type * as Heatmap from "@grafana/schema/dist/esm/raw/composable/heatmap/panelcfg/x/HeatmapPanelCfg_types.gen";
import type * as Stat from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type * as TimeSeries from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";

/** A type as JSON spells it: an enum is its strings. */
type Json<T> = T extends string ? `${T}` : T extends object ? { [Key in keyof T]: Json<T[Key]> } : T;

/** Grafana's schema leaves a query to its data source. These are the fields that the dashboard uses. */
interface Query {
  refId: string;
  expr: string;
  legendFormat?: string;
  format?: "heatmap";
  instant?: boolean;
}

interface PanelOf<Kind, Options, Custom> extends Omit<Panel, "type" | "options" | "fieldConfig" | "targets"> {
  type: Kind;
  options: Options;
  targets: Query[];
  fieldConfig: Omit<FieldConfigSource, "defaults"> & { defaults: Omit<FieldConfig, "custom"> & { custom?: Custom } };
}

type CheckedPanel =
  | RowPanel
  | PanelOf<"stat", Stat.Options, never>
  | PanelOf<"timeseries", TimeSeries.Options, GraphFieldConfig>
  | PanelOf<"heatmap", Heatmap.Options, Heatmap.FieldConfig>;

export type CheckedDashboard = Json<Omit<Dashboard, "panels"> & { panels: CheckedPanel[] }>;
